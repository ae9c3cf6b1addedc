"""For the teacher: the view on screen as a QR code, which a class can scan from the projector."""

import segno
import streamlit as st

from wordlab.engine.service.classroom.addresses import links_for_class

from ..display.text import caption, note
from ..language import tr
from .visit import link_to, visit


def invite_button() -> None:
    if st.button(tr("QR code"), icon=":material/qr_code:", type="tertiary"):
        st.dialog(tr("Open this view on your own device"))(_invite)(link_to(visit().view))


def _invite(address: str) -> None:
    links = links_for_class(address, st.get_option("server.address"))
    shown = st.selectbox(tr("This machine has several addresses"), links) if len(links) > 1 else links[0]
    try:
        st.image(segno.make_qr(shown, error="l").png_data_uri(scale=10, border=3), width=400)
    except segno.DataOverflowError:
        note(tr("This view's link is too long for a QR code. Clear the selection, or show fewer runs."), "warning")
    st.code(shown, None, wrap_lines=True)
    caption(tr("Students need the class's passphrase. They see your runs once you publish them, on the Runs page."))
