"""The live player: a web page on which a student changes a scene, while the real algorithms and painter answer.

A `Wish` is one request of the page, about an `Offer`, which is one page of the lesson. An `Artist` answers it. A server
keeps its artists in other processes, in a `Studio`; a notebook has one in its own.
"""
