"""A modern recipe for tuning a network, with one set of defaults for every table.

It differs from Banerjee's in three ways. For classes the outputs are a softmax, trained on
cross-entropy, and no target is quite certain. Adam gives each weight a step size of its own, and
the steps shrink to zero by the end. And the network is kept from learning its rows by heart.

For classes, each time a row is shown it is jittered afresh and half the rules are dropped, and the
weights decay. That would blur an exact numeric target. So for numbers there is a lasso (an L1
penalty) in their place: a steady pull towards zero on the weights from the inputs, which only a
useful weight can resist. The pull is in proportion to the error that is left, so it stays strong
if the target is noisy and fades if it is exact.

`Adam` and `Dropping` are the twins of `textbook.Adam` and `textbook.dropout` for a stack.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from treenet.backprop import losses
from treenet.data.dataset import Array, Dataset, require_dataset
from treenet.errors import require_number, require_whole
from treenet.fast.descent import descend
from treenet.fast.stack import Stack
from treenet.models.activations import SOFTMAX, softmax
from treenet.models.inputs import Inputs
from treenet.models.network import Network
from treenet.support.checks import Settings, require_stable, trainable
from treenet.support.training import Examples, Recorder

__all__ = ["tune"]

BATCH = 64
NUMERIC_JITTER = 0.15  # of an input's spread within a class
NOMINAL_JITTER = 0.2  # of the distance from "has the value" to "has another"
DECAY = 0.03  # each step takes this share of a weight, times the learning rate
DROPOUT = 0.5  # the share of the last hidden layer that is switched off
LASSO = 0.5  # the pull is this x sqrt(columns) / rows x the RMSE over the target's spread
WARM_UP = 100  # steps without the pull, which would kill a spare unit before it had learnt
PLENTY = 2000  # more rows are harder to learn by heart, so dropout and decay fall in proportion


def tune(
    net: Network,
    data: Dataset,
    *,
    epochs: int | None = None,
    learning_rate: float | None = None,
    noise: float = 1.0,
    smoothing: float = 0.05,
    validation: Dataset | None = None,
    on_epoch: Callable[[int, Network], object] | None = None,
    seed: int = 0,
) -> Network:
    """A tuned copy of the network, carrying its learning curve. It expects standardised inputs.

    epochs: by default, enough for about 30 x sqrt(rows) steps of up to 64 rows, and three times
        as many for a numeric target.
    learning_rate: about how far a weight moves in a step, at first: 0.02, or 0.04 for numbers.
    noise: scales the jitter, the weight decay and up to 1 the dropout, or for numbers the lasso.
        Zero turns all off.
    smoothing: the share of each target that is spread evenly over the classes, if any.
    validation, on_epoch: as in `train`.
    """
    (tuned,) = tune_many(
        [net],
        data,
        epochs=epochs,
        learning_rate=learning_rate,
        noise=noise,
        smoothing=smoothing,
        validation=validation,
        on_epoch=on_epoch,
        seed=seed,
    )
    return tuned


def tune_many(
    nets: Sequence[Network],
    data: Dataset,
    *,
    epochs: int | None = None,
    learning_rate: float | None = None,
    noise: float = 1.0,
    smoothing: float = 0.05,
    validation: Dataset | None = None,
    on_epoch: Callable[[int, Network], object] | None = None,
    seed: int = 0,
) -> list[Network]:
    """`tune` for a stack of networks that share one `inputs`. Each has its own order and jitter."""
    require_dataset(data)
    regression = data.schema.regression
    epochs = default_epochs(len(data)) * (3 if regression else 1) if epochs is None else epochs
    learning_rate = (0.04 if regression else 0.02) if learning_rate is None else learning_rate
    require_whole("epochs", epochs, least=0)
    require_number("noise", noise, "[0, inf)")
    require_number("smoothing", smoothing, "[0, 1)")
    require_whole("seed", seed, least=0)
    settings = Settings(learning_rate, batch_size=BATCH, epochs=epochs)
    loss = "squared" if regression else "cross_entropy"
    nets = [trainable(net, data, loss) for net in nets]

    examples, rng = Examples.of(data, nets[0]), np.random.default_rng(seed)
    restraint = noise * min(1, PLENTY / len(examples))
    dropping = noise and nets[0].functions[-1] is SOFTMAX and len(nets[0].weights) > 1
    stack = Dropping(nets, DROPOUT * min(restraint, 1), rng) if dropping else Stack(nets)
    recorders = [Recorder(net, examples, validation, losses) for net in nets]
    x = np.pad(examples.x, ((0, 0), (0, 1)), constant_values=1)  # the stack's bias input
    n_batches, targets, inputs = math.ceil(len(x) / BATCH), examples.targets, nets[0].inputs
    adam = Adam(stack.parameters, learning_rate, steps=epochs * n_batches)
    order = np.tile(np.arange(len(x)), (len(nets), 1))
    if regression:
        lasso = noise * LASSO * math.sqrt(len(inputs.schema.names) - len(inputs.ignored)) / len(x)
        # A rare nominal value's input varies little, so its weights are pulled less.
        pulls, spread = lasso * examples.x.std(axis=0)[:, None], _spread(data)
    else:
        targets = (1 - smoothing) * targets + smoothing / targets.shape[1]
        # Drawing is dearer than looking up, so draw the jitter once and deal it out at random.
        sizes = np.append(noise * jitter(examples, inputs), 0).astype(x.dtype)
        jitters = rng.standard_normal((2048, len(sizes)), np.float32).astype(x.dtype) * sizes
        decay = np.zeros_like(stack.parameters)
        for layer in stack.layers(decay):
            layer[:, :-1] = restraint * DECAY  # the last row is the biases, which do not decay

    def step(rows: Array) -> None:
        share = np.array(1 / rows.shape[1], x.dtype)
        share = share if examples.weights is None else share * examples.weights[rows, None]
        if regression:
            stack.backward(x[rows], targets[rows], share)
            for w, slopes, recorder in zip(stack.weights[0], stack.d_weights[0], recorders):
                error = recorder.points[-1][1]  # on the training rows, after the last epoch
                if adam.t >= WARM_UP:
                    slopes[:-1] += min(error / spread, 1) * pulls * np.sign(w[:-1])
        else:
            jittered = x[rows] + jitters[rng.integers(len(jitters), size=rows.shape)]
            stack.backward(jittered, targets[rows], share)
            np.multiply(stack.parameters, 1 - adam.rate * decay, out=stack.parameters)
        adam.step(stack.gradient)

    def after(epoch: int) -> None:
        for net, start, recorder in zip(stack.networks(), nets, recorders):
            if epoch == epochs:
                require_stable(net, start, settings)
            recorder.measure(net)
            if on_epoch:
                on_epoch(epoch, net)

    course = (np.array_split(rng.permuted(order, axis=1), n_batches, 1) for _ in range(epochs))
    descend(step, course, after, settings, len(x))
    return [replace(net, curve=r.curve()) for net, r in zip(stack.networks(), recorders)]


class Dropping(Stack):
    """Dropout: for each row, a random share of the last hidden layer's units is set to 0.

    The outputs then cannot lean on any one rule. A unit at 0 has no slope, so the backward pass
    leaves it alone. What the outputs receive is scaled up, to make good the units that are off.
    """

    def __init__(self, nets: Sequence[Network], share: float, rng: np.random.Generator) -> None:
        super().__init__(nets)
        self.k, self.rng = (*self.k[:-1], self.k[-1] / (1 - share)), rng
        kept = rng.random((2048, self.weights[-1].shape[1]), np.float32) >= share
        self.masks = kept.astype(self.parameters.dtype)
        self.masks[:, -1] = 1 - share  # the biases' unit is always on, so undo the scaling

    def forward(self, x: Array, into: Sequence[Array | None] | None = None) -> list[Array]:
        *_, hidden, outputs = layers = super().forward(x, into)
        first = self.rng.integers(len(self.masks) - BATCH)
        hidden *= self.masks[first : first + hidden.shape[1]]
        outputs[:] = softmax(self.k[-1] * (hidden @ self.weights[-1]))
        return layers

    def backward(self, x: Array, targets: Array, share: Array) -> None:
        super().backward(x, targets, share)
        self.d_weights[-2][..., -1] = 0  # the biases' unit must stay stuck


class Adam:
    """Kingma and Ba's update, in place, at a rate that falls in a straight line to zero.

    A weight moves by its recent mean gradient over its recent root-mean-square gradient. So a
    weak edge, whose gradient is tiny but steady, moves as quickly as a strong one.
    """

    def __init__(self, parameters: Array, learning_rate: float, steps: int) -> None:
        self.parameters, self.learning_rate, self.steps = parameters, learning_rate, steps
        self.mean, self.square, self.move = np.zeros((3, len(parameters)), parameters.dtype)
        self.t = 0

    @property
    def rate(self) -> float:
        """The learning rate of the next step."""
        return self.learning_rate * (1 - self.t / self.steps)

    def step(self, gradient: Array) -> None:
        rate = self.rate
        self.t += 1
        self.mean *= 0.9  # each is a sum in which old gradients fade away
        self.mean += gradient
        self.square *= 0.99
        self.square += np.square(gradient, out=self.move)
        n_mean, n_square = ((1 - fade**self.t) / (1 - fade) for fade in (0.9, 0.99))  # their terms
        move = np.sqrt(self.square, out=self.move)  # one array, reused: this is the inner loop
        move += 1e-8
        np.divide(self.mean, move, out=move)
        move *= rate * math.sqrt(n_square) / n_mean
        self.parameters -= move


def default_epochs(n_rows: int) -> int:
    """More rows call for more steps, but for fewer passes."""
    return math.ceil(max(30 * math.sqrt(n_rows), 200) / math.ceil(n_rows / BATCH))


def _spread(data: Dataset) -> float:
    """The RMSE of always answering the mean, or 1 if that is never wrong."""
    deviations = data.y - np.average(data.y, axis=0, weights=data.row_weights())
    return math.sqrt(np.average(deviations**2, axis=0, weights=data.row_weights()).mean()) or 1.0


def jitter(examples: Examples, inputs: Inputs) -> Array:
    """The standard deviation of each input's jitter.

    A number's is in proportion to how much it varies within a class, so classes that lie close
    together but are sharply divided stay divided. An attribute with over four values shares four
    values' jitter among them, or the sum would drown the one that a row has.
    """
    x, targets = examples.x, examples.targets
    x = x - targets @ (targets.T @ x / np.maximum(targets.sum(axis=0), 1)[:, None])
    within = math.sqrt(math.pi / 2) * np.abs(x).mean(axis=0)  # for a bell curve, its deviation
    n_values = np.array([len(inputs.schema[name].codes) for name, _ in inputs.units])
    nominal = NOMINAL_JITTER / inputs.spread * 4 / np.maximum(n_values, 4)
    return np.where(n_values, nominal, NUMERIC_JITTER * within) * ~inputs.silent
