"""Looking clusters up in the catalogue."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gol_gpu.analysis.catalogue import Catalogue, Part
from gol_gpu.analysis.clusters import Clusters
from gol_gpu.core.cells import Integers, Mask

PARTS = np.dtype([(name, np.int64) for name in Part._fields])


class Shapes:
    """The distinct shapes among some clusters."""

    def __init__(self, clusters: Clusters) -> None:
        self.clusters = clusters
        hashes, self.of_cluster = np.unique(clusters.hashes, return_inverse=True)
        self.hashes: list[int] = hashes.tolist()

    def name(self, catalogue: Catalogue) -> tuple[NDArray[np.void], Mask]:
        """Return the structures, as PARTS in the clusters' places, and which clusters they account for."""
        clusters = self.clusters
        known = [catalogue.singles.get(hash, ()) for hash in self.hashes]
        table = np.array(list(chain.from_iterable(known)), PARTS)
        lengths = np.fromiter(map(len, known), np.int64, len(known))
        counts = lengths[self.of_cluster]
        owner = np.repeat(np.arange(len(counts)), counts)
        starts = (np.cumsum(lengths) - lengths)[self.of_cluster] - (np.cumsum(counts) - counts)
        parts = _placed(table.take(starts[owner] + np.arange(len(owner))), clusters.first[owner])
        anchors = np.fromiter((hash in catalogue.composites for hash in self.hashes), bool, len(known))
        if not anchors.any():
            return parts, counts > 0
        composites, taken = self._composites(catalogue, np.flatnonzero(anchors[self.of_cluster]))
        return np.concatenate([parts.compress(~taken[owner]), *composites]), taken | (counts > 0)

    def _composites(self, catalogue: Catalogue, anchors: Integers) -> tuple[list[NDArray[np.void]], Mask]:
        """Return the structures that consist of several clusters, and which clusters those are."""
        first, hashes = self.clusters.first, self.clusters.hashes
        order = np.argsort(first, kind="stable")
        in_order, taken, found = first[order], np.zeros(len(first), bool), []
        candidates = [(each, at) for at in anchors.tolist() for each in catalogue.composites[int(hashes[at])]]
        for composite, anchor in sorted(candidates, key=lambda candidate: candidate[0].rank):
            place, members = int(first[anchor]), [anchor]
            for offset, hash in composite.others:
                cluster = order[min(int(in_order.searchsorted(place + offset)), len(order) - 1)]
                if first[cluster] != place + offset or hashes[cluster] != hash:
                    break
                members.append(cluster)
            else:
                if not taken[members].any():
                    taken[members] = True
                    found.append(_placed(np.array(composite.parts, PARTS), place))
        return found, taken


def _placed(parts: NDArray[np.void], place: Integers | int) -> NDArray[np.void]:
    parts["origin"] += place
    parts["first"] += place
    return parts
