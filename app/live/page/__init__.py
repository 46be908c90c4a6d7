"""The live player's page."""


def live_html(language: str, host: str) -> str:
    return f'<!DOCTYPE html><html lang="{language}"><body data-host="{host}"></body></html>'
