"""sslviz from Python: `sslviz.load`, `sslviz.animate` and `sslviz.draw`."""
