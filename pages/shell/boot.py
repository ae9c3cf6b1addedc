"""`streamlit run`, with the warm-up begun at once and not at the first visit."""

from streamlit.web import cli

from .visitor import warm_up


def main() -> None:
    warm_up()
    cli.main(prog_name="streamlit")
