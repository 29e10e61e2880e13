"""How well Ward's tree finds planted classes, on all the axes and on those that it chooses."""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import facto_widgets as fw


def survey(random, members, questions, evenness):
    shares = random.dirichlet(np.full(4, evenness), (members.max() + 1, questions)).cumsum(axis=-1)
    answers = (random.random((len(members), questions, 1)) > shares[members]).sum(axis=-1)
    return pd.DataFrame(np.array([*"abcde"])[answers])


def shifts(random, members, columns, size):
    return size * random.normal(size=(members.max() + 1, columns))[members]


DESIGNS = {
    "MCA, 7 questions": lambda r, z: fw.mca(survey(r, z, 7, 0.6)),
    "MCA, 25 questions": lambda r, z: fw.mca(survey(r, z, 25, 1.5)),
    "PCA, 40 measures": lambda r, z: fw.pca(shifts(r, z, 40, 0.6) + r.normal(size=(len(z), 40))),
    "CA, 30 columns": lambda r, z: fw.ca(r.poisson(np.exp(1 + shifts(r, z, 30, 0.5)))),
}


def scores():
    random = np.random.default_rng(0)
    for name, classes, rows, decay, _ in product(
        DESIGNS, (2, 4, 8, 14), (300, 1500), (1, 0.6), range(3)
    ):
        sizes = decay ** np.arange(classes) + 0.04
        members = random.choice(classes, rows, p=sizes / sizes.sum())
        analysis = DESIGNS[name](random, members)
        for n_axes in (None, "auto"):
            labels = fw.cluster(analysis, len(set(members)), n_axes).labels
            yield name, classes, n_axes or "all", adjusted_rand_score(members[labels.index], labels)


if __name__ == "__main__":
    found = pd.DataFrame(scores(), columns=["table", "classes", "axes", "index"])
    print(found.pivot_table("index", "table", ["classes", "axes"]).round(2).to_string())
