"""Neural methods, which came after the chapter: one network, and six losses on the unlabeled points.

All train two hidden layers of ReLUs by Adam, on the labels' cross-entropy plus an unlabeled term whose weight rises
along a ramp. The counterpart is the same network without that term. The features are divided by one common deviation,
or each by its own if their units differ; noise and ε are in these units.

On images, the copies are crops and flips that keep the class, and much of these methods' success comes from that. Here
Gaussian noise stands in, which keeps the class only while it is narrower than the gap. The pictures show how each loss
works, and do not rank the methods for images.

Unlike in the papers, the noise shrinks during training, there is no dropout, and no gradient flows through a target.
Mean Teacher's memory is short, since a run has few updates. VAT shifts in the direction that lowers the likeliest
class, and pseudo-labels have a threshold.
"""
