"""sslviz from Python: `sslviz.load` and `sslviz.animate`."""
