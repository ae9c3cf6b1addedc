"""Compiles the kernels of every model, of the first picture and of UMAP, so that an image's first visitor need not."""

from ..analysis.umap_client import projector
from ..corpus.corpus import load_corpus
from ..errors import WordlabError
from ..models import MODELS, make_model
from ..service.runtime import runtime
from ..service.training import train
from ..storage.request import Request
from .canvas import canvas_for
from .tries import EFFORT, with_effort

if __name__ == "__main__":
    umap = projector.warm_up()
    corpus = load_corpus("ice-steam")
    runtime.call(canvas_for, corpus)
    for model in MODELS:
        runtime.call(train, Request(corpus, with_effort(make_model(model.name), EFFORT)))
    umap.wait()
    if umap.error:
        raise WordlabError(umap.error)
