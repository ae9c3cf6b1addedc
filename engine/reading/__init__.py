"""From files to documents: formats, archives, markup and limits."""
