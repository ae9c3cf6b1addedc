"""Latent semantic analysis: the truncated SVD of the tf-idf word-by-document matrix.

    A_wd = log(1 + tf_wd) · log((1 + N) / df_w),    A ≈ U S Vᵀ,    u_w = row w of U S

It is global, and blind to windows: it never sees X, so it has no context vectors and ranks no contexts.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..phrases import phrase
from ..settings import setting
from .base import DirectModel
from .svd import truncated_svd
from .vectors import Vectors


@dataclass(frozen=True, kw_only=True)
class LSA(DirectModel):
    name = "lsa"
    title = "LSA"
    about = phrase("Factorises which words share a document: global, and blind to windows.")
    formula = r"\operatorname{tfidf}\approx U S V^{\top},\qquad u_w=(US)_w"
    has_contexts = False

    chunk: int = setting(
        200, "Chunk", "Longer documents are cut into pieces of this many tokens.", low=2, high=10**9, search=(20, 2000)
    )

    def matrix(self, corpus: Corpus) -> csr_array:
        text = corpus.text(Share.TRAINING)
        place = np.arange(len(text.ids)) - np.repeat(text.starts[:-1], np.diff(text.starts))
        document = np.cumsum(place % self.chunk == 0) - 1
        documents = int(document.max(initial=0)) + 1
        tf = csr_array((np.ones(len(place), np.float32), (text.ids, document)), shape=(len(corpus.words), documents))
        df = np.diff(tf.indptr)
        tf.data = np.log1p(tf.data) * np.repeat(np.log((1 + documents) / np.maximum(df, 1)).astype(np.float32), df)
        return tf

    def fit(self, corpus: Corpus) -> Vectors:
        left, values, _ = truncated_svd(self.matrix(corpus), self.dim, self.seed)
        return Vectors(left * values)
