"""Protein secondary structure: the problem on which Hall et al. saw a network far outdo a tree.

train, test = protein.load()            # JPred4, once `treenet download protein` has run
tree = treenet.grow(train.windows(15))
test.accuracy(tree.predict(test.windows(15)))
"""

from treenet.datasets.protein.chains import AMINO_ACIDS, STRUCTURES, Chains
from treenet.datasets.protein.jpred import available, load
from treenet.datasets.protein.reading import read
from treenet.datasets.protein.simulated import simulate

__all__ = [
    "AMINO_ACIDS",
    "STRUCTURES",
    "Chains",
    "available",
    "load",
    "read",
    "simulate",
]
