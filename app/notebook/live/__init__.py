"""The live player in a notebook. Only `widget.py` needs anywidget."""
