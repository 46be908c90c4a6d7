"""A notebook that is not trusted removes frames and styles from a cell's output."""

import sslviz


def test_a_line_stands_in_for_the_player_only_where_it_is_removed(qapp, open_page):
    film = sslviz.animate("seeded-kmeans", [[0, 0], [1, 1], [5, 5]], [0, -1, 1])
    page = open_page(film._repr_html_(), ready="iframe")
    line = page.get_by_text("only in a trusted notebook")
    assert line.count() == 1 and not line.is_visible()
    page.evaluate("document.querySelectorAll('iframe, style').forEach(each => each.remove())")
    assert line.is_visible()
