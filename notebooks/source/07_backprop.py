# %% [markdown]
# # 7. Backpropagation
#
# The network that we compiled from Figure 1.1 has 35 weights and biases. Now the world turns out to
# be a little different from the tree, and the network gets a row wrong. Which of the 35 numbers
# should change, and which way?
#
# You could try them one at a time. **Backpropagation** finds all 35 answers in a single sweep, from
# the outputs back to the inputs.
#
# **You will be able to** work one update by hand, write the backward pass, test it with a gradient
# check, and read a learning curve. You need gradient descent, from [lesson 5](05_one_neuron.ipynb).

# %%
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

import treenet as tn
from treenet import plot
from treenet.course import check, claim, show_source, slider, steps
from treenet.datasets.synthetic import figure_1_1
from treenet.plot import lessons as pictures

# %% [markdown]
# We keep the tree of [lesson 6](06_compiling.ipynb), and its skeletal network, which has no weak
# edges. (Where it has no edge, we count a weight of 0.) Its middle layer has a unit (a neuron) for
# each of the tree's three rules:
#
# - Rule A: if X < 2.5, then class 1.
# - Rule B: if X ≥ 2.5 and Y < 1.3, then class 1.
# - Rule C: if X ≥ 2.5 and Y ≥ 1.3, then class 2.

# %%
sketch = {
    ("X", "<", 2.5): "class 1",
    ("X", ">=", 2.5): {("Y", "<", 1.3): "class 1", ("Y", ">=", 1.3): "class 2"},
}
tree = tn.make_tree(sketch)
rules = tn.simplify(tn.extract_rules(tree))
skeleton = tn.compile_rules(rules, beta=0)
literal_names, _, class_names = skeleton.names
skeleton = replace(skeleton, names=(literal_names, ("rule A", "rule B", "rule C"), class_names))

# %% [markdown] tags=["slide"]
# ## A row that the tree gets wrong
#
# In these new rows, both arms of the true boundary lean outwards by 25 degrees. The row that is
# marked with a star, at (2.3, 2.5), is of class 2, but the tree puts it in class 1.

# %% tags=["same-slide"]
train, test = figure_1_1(200, slant=25, seed=0), figure_1_1(2000, slant=25, seed=1)
ax = plot.regions(tree, train, title=f"the tree gets {tree.error(test):.0%} of new rows wrong")
ax.plot(2.3, 2.5, "k*", markersize=18, zorder=4)
plt.show()

with claim("the tree and its network both put the star in class 1"):
    assert tree.predict([[2.3, 2.5]])[0] == skeleton.predict([[2.3, 2.5]])[0] == "class 1"

# %% [markdown]
# For the star, the output for class 1 ought to be 0, and the output for class 2 ought to be 1.
# Those are its **targets**, $t$. Here is the forward pass. Each unit shows its weighted sum $z$ and
# its activation $a$, the sigmoid of $z$. The outputs are nearly the opposite of the targets.

# %% tags=["slide"]
x, t = np.array([[2.3, 2.5]]), np.array([[0.0, 1.0]])  # tables of one row
working = steps.backprop(skeleton, x, t, learning_rate=0.3)  # every step of one update, written out
working[3].draw()
plt.show()

# %% [markdown] tags=["slide"]
# ## The loss
#
# The loss says how wrong the outputs are. Lesson 5 used cross-entropy. Here we use the classic
# choice, the **squared error**, added up over the outputs. The half cancels when we differentiate.
#
# $$L = \tfrac12 \sum (a - t)^2 = \tfrac12\,(0.788 - 0)^2 + \tfrac12\,(0.212 - 1)^2 = 0.621$$
#
# Pick one weight: the one from X to the unit X ≥ 2.5. It is now 5.
#
# **Predict.** To lower the loss, should this weight go up or down?


# %%
def loss(net):
    outputs = net.forward(x)[-1]  # forward lists every layer's activations, the inputs first
    return np.sum((outputs - t) ** 2) / 2


def loss_with(weight):
    changed = skeleton.copy()
    changed.weights[0][0, 1] = weight  # the first matrix: from input 0 (X), to unit 1 (X >= 2.5)
    return loss(changed)


with claim("the loss is 0.621"):
    assert round(loss(skeleton), 3) == 0.621

# %% tags=["slide"]
ws = np.linspace(3, 8, 101)
losses = {"loss": [loss_with(w) for w in ws]}
pictures.chart(ws, losses, x="weight from X to the unit X ≥ 2.5", y="loss", dot=(5, loss_with(5)))
plt.show()

# %% [markdown]
# It should go up, since that brings the unit nearer to firing, and rule C with it. We can measure
# the slope at the dot by *nudging*: change the weight a little each way, and divide the change in
# the loss by the change in the weight.

# %%
nudged = (loss_with(5.00001) - loss_with(4.99999)) / 0.00002
print(f"slope {nudged:.3f}")

with claim("the slope is negative, so the weight should go up"):
    assert nudged < 0

# %% [markdown]
# That is one partial derivative, $\partial L / \partial w$. Gradient descent needs the whole
# gradient: one such slope for every weight and bias. Nudging costs two forward passes for each,
# which is hopeless for a network with a million weights. Calculus does much better.

# %% [markdown] tags=["slide"]
# ## The slope of the sigmoid
#
# We need one derivative first. Write the sigmoid as $a = (1 + e^{-z})^{-1}$, and differentiate:
#
# $$\frac{da}{dz} = -(1 + e^{-z})^{-2} \cdot (-e^{-z})
# = \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}}$$
#
# The first factor is $a$. The second is $1 - a$, because the two factors add up to 1. So
#
# $$\frac{da}{dz} = a\,(1 - a)$$
#
# A unit's slope can be found from its own output, which the forward pass has already computed.

# %% tags=["slide"]
z = np.linspace(-6, 6, 241)
a = 1 / (1 + np.exp(-z))
pictures.chart(z, {"sigmoid, a": a, "its slope, a(1 - a)": a * (1 - a)}, x="weighted sum z", y="")
plt.show()

with claim("the sigmoid's slope is a(1 - a), which is at most 0.25"):
    assert np.allclose(np.gradient(a, z), a * (1 - a), atol=0.001)
    assert np.isclose(np.max(a * (1 - a)), 0.25)

# %% [markdown]
# The slope is largest, 0.25, where the unit is undecided. It is nearly 0 where the unit is firmly
# on or firmly off. Remember that: it will matter at the end of the lesson.

# %% [markdown] tags=["slide"]
# ## The chain rule
#
# A weight changes its unit's $z$, which changes that unit's $a$, which changes the next unit's $z$,
# and so on to the loss. The **chain rule** says that the slopes along such a chain multiply. There
# are only four kinds of link (we take the sharpness $k$ to be 1):
#
# | link | formula | slope |
# | --- | --- | --- |
# | from a weight $w$ to its unit's $z$ | $z = b + wx + \dots$ | $x$ |
# | from a unit's $z$ to its $a$ | the sigmoid | $a\,(1 - a)$ |
# | from an input $x$ of a unit to its $z$ | $z = b + wx + \dots$ | $w$ |
# | from an output $a$ to the loss | $L = \frac12 (a - t)^2 + \dots$ | $a - t$ |

# %% [markdown] tags=["slide"]
# Many chains end in the same way, so we work out the ends once and keep them. A unit's **delta**,
# $\delta = \partial L / \partial z$, says how fast the loss rises as that unit's $z$ rises.
#
# 1. For an output unit, $\delta = (a - t) \times a\,(1 - a)$.
# 2. A hidden unit acts on the loss through each unit that it feeds, and those effects add up. If it
#   feeds them with the weights $w_1, w_2, \dots$, and their deltas are $\delta_1, \delta_2, \dots$,
#   then $\delta = (w_1 \delta_1 + w_2 \delta_2 + \dots) \times a\,(1 - a)$.
# 3. A weight's slope is the input on its edge times the delta of the unit that it feeds. A bias's
#    slope is just its unit's delta.
#
# Each delta needs those of the layer after it. So we start at the outputs and work towards the
# inputs. This is the **backward pass**.

# %% [markdown] tags=["slide"]
# ## The backward pass by hand
#
# | unit | $a$ | $a - t$, or the sum of $w\delta$ | × $a\,(1-a)$ | = $\delta$ |
# | --- | --- | --- | --- | --- |
# | class 1 | 0.788 | 0.788 − 0 | 0.167 | 0.132 |
# | class 2 | 0.212 | 0.212 − 1 | 0.167 | −0.132 |
# | rule B, which feeds class 1 | 0.002 | 5 × 0.132 | 0.002 | 0.001 |
# | rule C, which feeds class 2 | 0.237 | 5 × −0.132 | 0.181 | −0.119 |
# | X ≥ 2.5, which feeds B and C | 0.269 | 5 × 0.001 + 5 × −0.119 | 0.197 | −0.116 |
#
# Our weight carries the input X = 2.3 to the unit X ≥ 2.5. Its slope is 2.3 × −0.1157 = −0.266,
# just what we measured by nudging. With the learning rate $\eta = 0.3$, gradient descent moves it
# from 5 to 5 + 0.3 × 0.266 = 5.08.

# %% [markdown]
# Here is the whole backward pass. Read it from right to left, and find the five deltas of the
# table. The number on an edge is now that weight's slope, and no longer the weight. The slopes of a
# unit's incoming weights stand just to its left, in the order of the units that they come from.
# (3.99e-05 is Python's way to write 0.0000399.)

# %% tags=["slide"]
working[6].draw()
plt.show()

with claim("the deltas in the table are right, and give the slope that nudging found"):
    slopes, deltas = tn.backprop.gradients(skeleton, x, t)
    in_the_table = [*deltas[2], *deltas[1][1:], deltas[0][1]]
    assert np.allclose(in_the_table, [0.132, -0.132, 0.001, -0.119, -0.116], atol=0.0005)
    assert np.isclose(slopes[0][0, 1], nudged) and round(nudged, 3) == -0.266

# %% [markdown]
# Notice that an edge whose weight is 0, such as the one from Y to X ≥ 2.5, has a slope too. So
# training can make edges that the tree never asked for.
#
# To see the arithmetic for every unit, press **Next** below. `steps.backprop` writes out such a
# working for any network and any row. It calls the middle column of our table a unit's *error*.

# %%
working[4:7].step_through()

# %% [markdown] tags=["slide"]
# ## All the weights at once
#
# The forward pass was `a @ W`. The deltas travel along the same edges the other way, so we use
# `delta @ W.T`. Here `W.T`, the **transpose**, is `W` with its rows and columns swapped.
#
# Likewise `a.T @ delta` multiplies every input by every delta, which gives the slope of every
# weight. If there are several rows it adds up their slopes, so we divide to get the mean.


# %% tags=["same-slide"]
def backward(net, x, t):
    layers = net.forward(x)
    a = layers[-1]
    delta = (a - t) * a * (1 - a) / len(x)  # formula 1
    d_weights, d_biases = [], []
    for i in reversed(range(len(net.weights))):
        a = layers[i]  # the inputs of the layer whose deltas we have
        d_weights.insert(0, a.T @ delta)  # formula 3
        d_biases.insert(0, delta.sum(axis=0))
        if i > 0:
            delta = (delta @ net.weights[i].T) * a * (1 - a)  # formula 2
    return d_weights, d_biases


# %% [markdown]
# That is backpropagation. Now take one step of gradient descent, with all 35 numbers. (A `+`
# between two lists joins them, and `-=` changes an array in place.)

# %%
d_weights, d_biases = backward(skeleton, x, t)
stepped = skeleton.copy()
for numbers, their_slopes in zip(stepped.weights + stepped.biases, d_weights + d_biases):
    numbers -= 0.3 * their_slopes
print(f"our weight is now {stepped.weights[0][0, 1]:.2f}")
print(f"the loss falls from {loss(skeleton):.3f} to {loss(stepped):.3f}")

with claim("there are 35 slopes, our weight goes to 5.08, and the loss falls"):
    assert sum(np.size(part) for part in d_weights + d_biases) == 35
    assert round(stepped.weights[0][0, 1], 2) == 5.08 and loss(stepped) < loss(skeleton)

# %% [markdown]
# ## The package's version
#
# This function of `treenet/backprop.py` is what `tn.train` calls for every update. It is ours, made
# general in four ways:
#
# - `LOSSES[...].delta` is formula 1, for squared error or for cross-entropy.
# - `back` multiplies by the slope of the layer's activation function `f`. For the sigmoid that
#   slope is $a\,(1 - a)$.
# - Each layer has its sharpness `k`.
# - `row_weights` lets some rows count for more than others.

# %%
show_source(tn.backprop.gradients)

with claim("the package finds the same gradient as we do"):
    their_weights, their_biases = tn.backprop.gradients(skeleton, x, t)
    assert all(map(np.allclose, d_weights + d_biases, their_weights + their_biases))
with claim("it is right for other losses, activation functions and row weights too"):
    small = tn.random_network(train, [3], activation="tanh", seed=0)
    assert tn.gradient_check(small, train.weighted(np.arange(len(train)) % 3 + 1)) < 1e-6
    assert tn.gradient_check(replace(small, loss="cross_entropy"), train) < 1e-6

# %% [markdown] tags=["slide"]
# ## Check your gradient
#
# It is easy to get a backward pass wrong. So always compare it with nudging, on a small network.
# This is a **gradient check**.
#
# `tn.gradient_check` nudges every weight and bias. It returns the size of the difference, as a
# share of the size of the gradients. Below 0.000001 the code is right. Above 0.001 it has a bug.
#
# **Predict.** Our `backward` leaves out $k$. Suppose that we use it on a network with $k = 2$. Will
# training still lower the loss? Will the check notice anything?

# %% tags=["reveal"]
net, sharper = tn.compile_rules(rules, train, seed=0), tn.compile_rules(rules, train, k=2)
curve = tn.train(sharper, train, epochs=3, backward=backward).curve
print(f"with our backward, k = 2, the loss goes from {curve.loss[0]:.2f} to {curve.loss[-1]:.2f}")
print(f"check of ours, k = 1:          {tn.gradient_check(net, train, backward):.6f}")
print(f"check of ours, k = 2:          {tn.gradient_check(sharper, train, backward):.6f}")
print(f"check of the package's, k = 2: {tn.gradient_check(sharper, train):.6f}")

with claim("the wrong gradient still lowers the loss"):
    assert curve.loss[-1] < curve.loss[0]
with claim("our backward pass is right only for k = 1, and the package's for k = 2 as well"):
    assert max(tn.gradient_check(net, train, backward), tn.gradient_check(sharper, train)) < 1e-6
    assert 1e-3 < tn.gradient_check(sharper, train, backward) <= 1

# %% [markdown]
# The loss falls, so from training alone you would never have known. The check catches the bug at
# once. You will mend it in exercise 2.

# %% [markdown] tags=["slide"]
# ## Training
#
# How many rows should each update use? The rows of one update are its **batch**.
#
# | `batch_size` | name | each update is |
# | --- | --- | --- |
# | `None`: all the rows | batch gradient descent, as in lesson 5 | exact, but costly |
# | 1 | **stochastic gradient descent** (per-pattern updates) | rough, but cheap |
# | 10 or 100, say | **mini-batch** gradient descent | in between |
#
# "Stochastic" means random: the rows are shuffled before each epoch (each pass through the table).
#
# **Momentum** adds a share of the previous move to each new move, as if the weights were a rolling
# ball. Banerjee uses batches of one row, a learning rate of 0.3 and a momentum of 0.1.

# %% [markdown]
# Here is the package's code for those three ideas: `orders` shuffles, `batches` cuts an order into
# batches, and `move` updates one array of weights. Its `velocity` is the previous move. A function
# with `yield` hands out its results one at a time, as they are asked for.

# %%
show_source(tn.backprop.orders, tn.backprop.batches, tn.backprop.move)

with claim("tn.train takes our step for each mini-batch, and adds a share of the previous move"):
    ours, rows, targets = skeleton.copy(), train.X[:25], np.eye(2)[train.y[:25]]
    moves = [0] * 6
    for part in [slice(0, 10), slice(10, 20), slice(20, 25)] * 2:
        gradient = [d for kind in backward(ours, rows[part], targets[part]) for d in kind]
        moves = [0.1 * move - 0.3 * d for move, d in zip(moves, gradient)]
        for array, move in zip(ours.weights + ours.biases, moves):
            array += move
    theirs = tn.train(skeleton, train[:25], epochs=2, batch_size=10, shuffle=False)
    assert all(map(np.allclose, ours.weights + ours.biases, theirs.weights + theirs.biases))
    assert np.isclose(theirs.curve.loss[-1], np.sum((ours.forward(rows)[-1] - targets) ** 2) / 50)
with claim("each epoch takes all the rows, in a fresh order"):
    met = []

    def watching(net, x, t):
        met.append(x[:, 0].tolist())
        return backward(net, x, t)

    tn.train(skeleton, train, epochs=2, batch_size=None, backward=watching)
    assert train.X[:, 0].tolist() != met[-2] != met[-1] and sorted(met[-2]) == sorted(met[-1])

# %% [markdown]
# From here on we train `net`, the full compiled network, with weak edges and standardised inputs.
# `tn.train` uses Banerjee's settings unless we give others. We pass the test rows as `validation`:
# their error is measured after each epoch, but they are never trained on.

# %% [markdown] tags=["slide"]
# **Predict.** The tree's boundary is two straight lines at a right angle. How many epochs will it
# take to remove half of the tree's mistakes: about 1, about 10, or about 100?

# %%
history = {0: net}


def keep(epoch, network):
    history[epoch] = network


tuned = tn.train(net, train, epochs=20, validation=test, on_epoch=keep, seed=0)


# %% tags=["slide"]
def draw_epoch(epoch=10):
    left, right = pictures.pair()
    plot.regions(history[epoch], train, left, outline=tree, title=f"epoch {epoch}", legend=False)
    plot.curves(tuned, right, levels={"the tree": tree.error(test)})
    right.axvline(epoch, color="black")


slider(draw_epoch, epoch=[0, 1, 2, 3, 5, 10, 20])

with claim("one or two epochs remove half of the mistakes, and ten remove most of them"):
    errors = tuned.curve.validation_error
    assert min(errors[1:3]) < tree.error(test) / 2 and errors[10] < tree.error(test) / 3

# %% [markdown]
# One or two epochs are enough for that, since an epoch is 200 updates. Move the slider to watch the
# boundary lean over. The chart of error against epoch is called a **learning curve**.
#
# How did the boundary tilt? Look at the weights into the literal units, before and after training.

# %%
for name, before, after in zip(net.names[0], net.weights[0].T, tuned.weights[0].T):
    changes = [f"from {n}: {w:z4.1f} -> {v:z4.1f}" for n, w, v in zip("XY", before, after)]
    print(f"{name:9}", "    ".join(changes))

with claim("weak edges have grown, both into the units for X and into those for Y"):
    grown = np.abs(tuned.weights[0]) > 0.5
    assert grown[1, :2].any() and grown[0, 2:].any()

# %% [markdown]
# The weak edges have grown. The units for X now depend on Y as well, so their lines slant.
# A unit's name tells where it started, and no longer exactly what it does.

# %% [markdown] tags=["slide"]
# ## What the tree was good for
#
# Take a network of the same shape, but with small random weights, and train it in the same way.
#
# **Predict.** After ten epochs, will it have caught up?

# %% [markdown]
# One run could be luck, so we make five of each kind. For this we use `tn.train_many`, which is a
# *twin* of `tn.train`: faster code, tested to give the same networks. `tn.train` itself never hands
# over to a twin, however large the table. [Lesson 12](12_why_fast.ipynb) explains the twins.

# %% tags=["reveal"]
seeds = range(5)
starts = {
    "from the tree": [tn.compile_rules(rules, train, seed=seed) for seed in seeds],
    "from random weights": [tn.random_network(train, hidden=(4, 3), seed=seed) for seed in seeds],
}
settings = {"datasets": [train] * 5, "validation": [test] * 5, "seeds": seeds, "epochs": 40}
runs = {name: tn.train_many(nets, **settings) for name, nets in starts.items()}
plot.curves(runs)
plt.show()

with claim("the random start learns, but after ten epochs it is still behind"):
    born, random = (np.mean([n.curve.validation_error for n in runs[name]], 0) for name in runs)
    assert born[10] < random[10] and random[40] < tree.error(test)
with claim("the twin gives the same network as tn.train"):
    plain = tn.train(starts["from the tree"][0], train, epochs=2, seed=seeds[0])
    assert np.allclose(plain.curve.loss, runs["from the tree"][0].curve.loss[:3])

# %% [markdown]
# Each line is the mean of five runs, and its band shows how uncertain that mean is. The random
# start learns too, but after ten epochs it is still behind. The tree gives the network a head
# start. [Lesson 8](08_banerjee.ipynb) runs this race on real tables.

# %% [markdown] tags=["slide"]
# ## Why not stay closer to the tree?
#
# In lesson 6, a large $k$ made the network agree with its tree.
#
# **Predict.** Which of $k$ = 0.25, 1 and 64 gives the lowest error after ten epochs?

# %% tags=["reveal"]
by_k = {
    f"k = {k}": tn.train(tn.compile_rules(rules, train, k=k), train, epochs=10, validation=test)
    for k in (0.25, 1, 64)
}
plot.curves(by_k)
plt.show()

with claim("k = 1 does best, and k = 64 stays near the tree's error, or gets worse"):
    final = {name: one.error(test) for name, one in by_k.items()}
    assert min(final, key=final.get) == "k = 1" and final["k = 64"] > 0.8 * tree.error(test)

# %% [markdown]
# The sharp network does not learn. Every delta has a factor $a\,(1-a)$, which is nearly 0 for a
# unit that is firmly on or off. Such a unit is **saturated**: almost no slope passes through it,
# even when it is firmly wrong. With a very small $k$ the fault is the opposite: every unit outputs
# about 0.5, so the network has lost the tree before it begins. The paper's $\sigma = 5$, with
# $k = 1$, is firm enough to remember the tree and soft enough to learn.

# %% [markdown] tags=["slide"]
# ## Vanishing gradients
#
# Even at its best, $a\,(1 - a)$ is only 0.25, and the backward pass multiplies by it at every
# layer. So in a deep network with small weights, the first layers get tiny slopes and hardly learn.
# This is the **vanishing gradient** problem.
#
# Most networks today use another activation function in their hidden layers: the **ReLU**
# (rectified linear unit), $a = \max(0, z)$. Its slope is 0 for negative $z$, but a full 1 for
# positive $z$.

# %% [markdown]
# Compare the two in a random network with six hidden layers of 20 units. The chart shows the mean
# size of the slopes in each layer of weights. Each labelled mark on its vertical axis is ten times
# the one below.

# %% tags=["slide"]
sizes = {}
for activation in ("sigmoid", "ReLU"):
    deep = tn.random_network(train, hidden=[20] * 6, activation=activation, seed=0)
    one_hot = np.eye(2)[train.y]  # the targets: (1, 0) for class 1, and (0, 1) for class 2
    by_layer, _ = tn.backprop.gradients(deep, deep.inputs.encode(train.X), one_hot)
    sizes[activation] = [np.abs(layer).mean() for layer in by_layer]
ax = pictures.chart(range(1, 8), sizes, x="layer (1 is next to the inputs)", y="size of the slopes")
ax.set_yscale("log")
ax.yaxis.set_major_formatter(lambda size, _: np.format_float_positional(size, 8, trim="-"))
plt.show()

with claim("with sigmoids the first layer's slopes are over 100 times smaller than the last's"):
    assert sizes["sigmoid"][0] < sizes["sigmoid"][-1] / 100
with claim("with ReLUs they do not fade like that"):
    assert sizes["ReLU"][0] > sizes["ReLU"][-1] / 10

# %% [markdown]
# With sigmoids, the first layer's slopes are over a hundred times smaller than the last layer's.
# With ReLUs they do not fade like that. Our compiled networks keep the sigmoid, because its outputs
# can be read as true and false. They are shallow, and their weights of 5 make up for the 0.25.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Backpropagation is the chain rule, worked from the outputs back to the inputs.
# - An output's delta is $(a - t)\,a\,(1 - a)$. A hidden unit's delta is the weighted sum of the
#   deltas of the units that it feeds, times its own $a\,(1 - a)$. A weight's slope is input ×
#   delta.
# - Check every gradient by nudging.
# - Stochastic gradient descent updates the weights after each row, or each mini-batch of rows.
# - Training strengthens weak edges, and so bends the tree's boxes.
# - Saturated units hardly learn, and gradients can vanish in deep networks of sigmoids.

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: one update by hand
#
# An output unit has one input, $x = 2$, with weight 1 and bias −2. Its target is 1, and the loss is
# the squared error. Find its delta, and its weight and bias after one step with $\eta = 0.4$.
#
# Hint: find $z$ first, and then $a$. You will not need a calculator.

# %%
### BEGIN SOLUTION
my_delta = (0.5 - 1) * 0.5 * (1 - 0.5)
new_weight = 1 - 0.4 * my_delta * 2
new_bias = -2 - 0.4 * my_delta
### END SOLUTION
### MISTAKE: (0.5 - 1) => (1 - 0.5)
### MISTAKE: my_delta * 2 => my_delta

with check():
    assert my_delta < 0, "Raising z would lower the loss, so delta is negative. Use a - t."
    assert np.isclose(my_delta, -0.125), "Delta is (a - t) × a × (1 - a)."
    assert np.isclose(new_weight, 1.1), "The weight's slope is delta × x. Subtract eta times that."
    assert np.isclose(new_bias, -1.95), "The bias's slope is delta. Subtract eta times that."

# %% [markdown]
# ### Exercise 2: put k back
#
# A unit really outputs the sigmoid of $kz$. Use the chain rule to find its slope with respect to
# $z$. Suppose that every layer has the same $k$. Then each layer's slopes from `backward` are wrong
# only by a factor. Call `backward`, and multiply each of its arrays by the right factor.
#
# Hint: a delta gains a factor from its own layer, and inherits those of the deltas that it is made
# from. Start at the outputs, and count.


# %%
def backward_with_k(net, x, t):
    k, n_layers = net.k[0], len(net.weights)
    ### BEGIN SOLUTION
    d_weights, d_biases = backward(net, x, t)
    for i in range(n_layers):
        factor = k ** (n_layers - i)
        d_weights[i] *= factor
        d_biases[i] *= factor
    return d_weights, d_biases
    ### END SOLUTION
    ### MISTAKE: k ** (n_layers - i) => k
    ### MISTAKE: n_layers - i => i + 1


with check():
    softer = tn.compile_rules(rules, train, k=0.5)
    advice = "The outputs' deltas gain one k. How many do those of the layer before gain?"
    assert tn.gradient_check(net, train, backward_with_k) < 1e-6, "It is wrong even for k = 1."
    assert tn.gradient_check(sharper, train, backward_with_k) < 1e-6, advice
    assert tn.gradient_check(softer, train, backward_with_k) < 1e-6, "It must work for any k."

# %% [markdown]
# ### Exercise 3: ReLU
#
# Copy `backward`, and change it for a network whose hidden units are ReLUs. The outputs are
# still sigmoids, and $k$ is 1.
#
# Hint: only formula 2 changes. In numpy, `a > 0` acts as 1 where it is true and 0 where it is
# false.


# %%
def backward_relu(net, x, t):
    ### BEGIN SOLUTION
    layers = net.forward(x)
    a = layers[-1]
    delta = (a - t) * a * (1 - a) / len(x)
    d_weights, d_biases = [], []
    for i in reversed(range(len(net.weights))):
        a = layers[i]
        d_weights.insert(0, a.T @ delta)
        d_biases.insert(0, delta.sum(axis=0))
        if i > 0:
            delta = (delta @ net.weights[i].T) * (a > 0)
    return d_weights, d_biases
    ### END SOLUTION
    ### MISTAKE: (a > 0) => (a >= 0)
    ### MISTAKE: (a > 0) => a


with check():
    few = tn.table([[1, 2], [-2, 1], [3, -1], [0, -2]], ["no", "yes", "yes", "no"])
    rectified = tn.random_network(few, [5, 4], activation="relu")
    advice = "A ReLU's slope is 1 if its output is above 0. What is it if the output is 0?"
    assert tn.gradient_check(rectified, few, backward_relu) < 1e-6, advice

# %% [markdown]
# ### Exercise 4: in words
#
# Suppose that we started with *every* weight and bias at zero. Why would the four units of the
# first layer never come to differ? The skeletal network has many zeros too. Why is it safe?
#
# Hint: compare the outputs of two such units, and then their deltas.
#
# ### BEGIN SOLUTION
# They have the same output and the same delta, so they get the same update, for ever. The layer is
# one unit four times over. Random starting weights are the usual way to break that tie. In the
# skeleton the strong edges have broken it already, and a weight of zero has a slope like any other.
# ### END SOLUTION
#
# ### Exercise 5: an experiment
#
# Train `net` for 10 epochs with batches of 1 row, 10 rows and all 200 rows, and draw the three
# learning curves. Which learns most in an epoch, and why? Can a higher learning rate make up the
# difference for mini-batches of 10?
#
# Hint: copy the cell that compared values of $k$, and pass `batch_size=` and `learning_rate=` to
# `tn.train`. Count the updates in one epoch.

# %%
### BEGIN SOLUTION
by_batch = {
    f"batches of {size}, rate {rate}": tn.train(
        net, train, epochs=10, batch_size=size, learning_rate=rate, validation=test
    )
    for size, rate in [(1, 0.3), (10, 0.3), (200, 0.3), (10, 3)]
}
plot.curves(by_batch).set_ylim(0, 0.24)
plt.show()
### END SOLUTION

# %% [markdown]
# What did you find?
#
# ### BEGIN SOLUTION
# At one learning rate, the smallest batches learn most in an epoch: they make 200 updates, against
# 20 and 1. Mini-batches of 10 at ten times the rate do about as well, and they take less time,
# because numpy handles ten rows almost as quickly as one.
# ### END SOLUTION
#
# ## Further reading
#
# - Michael Nielsen, *Neural Networks and Deep Learning* (2015).
#   [Chapter 2](http://neuralnetworksanddeeplearning.com/chap2.html) derives backpropagation, and
#   [chapter 5](http://neuralnetworksanddeeplearning.com/chap5.html) explains vanishing gradients.
# - Tom Mitchell, *Machine Learning* (1997), chapter 4. Its deltas have the opposite sign to ours.
# - David Rumelhart, Geoffrey Hinton and Ronald Williams, "Learning representations by
#   back-propagating errors", *Nature* 323 (1986). The four pages that made the method famous.
# - Andrej Karpathy's [micrograd](https://github.com/karpathy/micrograd) applies the chain rule to
#   any formula automatically, in about 150 lines of Python.
