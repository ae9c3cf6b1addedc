"""`streamlit run`, with the warm-up begun at once and not at the first visit."""

import os
import sys

from streamlit.web import cli
from wordlab.engine.service.classroom.quotas import QUOTAS_VARIABLE

from .visitor import warm_up


def main() -> None:
    sys.setswitchinterval(0.001)  # or the browser's many small requests each wait behind the compiler
    if QUOTAS_VARIABLE not in os.environ:  # a classroom begins it once it has its queue
        warm_up()
    cli.main(prog_name="streamlit")
