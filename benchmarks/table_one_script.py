"""Table I as a competent script would compute it: the yardstick for `benchmarks.table_one`.

OpenCV's SIFT runs once per figure at full size. MiniBatchKMeans, scikit-image and scikit-learn do
the rest. Each codebook serves both classifiers. The tuning grid and folds, the codebook's sample
size, the scaling of features and the image size for textures are Glint's.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern
from sklearn.cluster import MiniBatchKMeans
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from core.images import Image, read_image
from core.splits import Split, inner_folds
from core.svm import COSTS, WIDTHS
from figures import texture
from figures.bow_codebook import sample_descriptors
from figures.sift import standard_grey
from figures.table_one import ROWS


def accuracies(
    paths: Sequence[Path], positive: np.ndarray, groups: np.ndarray, splits: Sequence[Split]
) -> list[float]:
    """One per row of Table I, over all splits' test figures."""
    descriptors, lbp, glcm = zip(*(_features(read_image(path)) for path in paths), strict=True)
    correct = defaultdict(list)
    for train, test in splits:
        vectors = {
            name: StandardScaler().fit(np.array(own)[train]).transform(own)
            for name, own in (("lbp", lbp), ("glcm", glcm))
        }
        for index, row in enumerate(ROWS):
            name = row.settings.get("vocabulary") or row.method.partition("-")[0]
            if name not in vectors:
                vectors[name] = _histograms(descriptors, train, int(name))
            x = vectors[name]
            if row.method.endswith("svm"):
                unit = 1 / (2 * x[train].var(0).sum())
                grid = {"C": COSTS, "gamma": [width * unit for width in WIDTHS]}
                folds = inner_folds(positive[train], groups[train], 3, seed=0)
                classifier = GridSearchCV(SVC(), grid, scoring="roc_auc", cv=folds)
            else:
                classifier = KNeighborsClassifier(9)
            classifier.fit(x[train], positive[train])
            correct[index].extend(classifier.predict(x[test]) == positive[test])
    return [float(np.mean(own)) for own in correct.values()]


def _features(image: Image) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    full = cv2.cvtColor(image.rgb8(), cv2.COLOR_RGB2GRAY)
    found, descriptors = cv2.SIFT.create().detectAndCompute(full, None)
    grey = standard_grey(image)
    shares = []
    for scale in texture.LBP_SCALES:
        small = cv2.resize(grey, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
        codes = local_binary_pattern(small, 8, 1, "nri_uniform").astype(int)
        shares.append(np.bincount(codes.ravel(), minlength=59) / codes.size)
    levels, angles = texture.GLCM_LEVELS, np.radians(texture.GLCM_ANGLES)
    matrices = graycomatrix(
        grey // (256 // levels), texture.GLCM_DISTANCES, angles, levels, symmetric=True, normed=True
    )
    return (
        descriptors if found else np.zeros((0, 128), np.float32),
        np.sqrt(np.concatenate(shares)),
        np.ravel([graycoprops(matrices, name) for name in texture.GLCM_STATISTICS]),
    )


def _histograms(descriptors: Sequence[np.ndarray], train: np.ndarray, words: int) -> np.ndarray:
    sample = sample_descriptors([descriptors[index] for index in train], seed=0)
    kmeans = MiniBatchKMeans(words, random_state=0).fit(sample)
    shares = np.zeros((len(descriptors), words))
    for row, own in zip(shares, descriptors, strict=True):
        if len(own):
            row[:] = np.bincount(kmeans.predict(own), minlength=words) / len(own)
    return np.sqrt(shares)
