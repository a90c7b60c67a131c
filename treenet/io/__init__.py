"""Reading tables, and saving models."""
