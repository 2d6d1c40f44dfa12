"""The API, the widget, the public pages and the editors' pages."""
