"""Charts, each a pure function from arrays to a figure. `wordlab.plots` uses them too, so they import no Streamlit."""
