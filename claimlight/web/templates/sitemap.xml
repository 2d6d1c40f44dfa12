<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% for entry in entries %}
  <url>
    <loc>{{ site }}/fact-checks/{{ entry.id }}</loc>
    {% if entry.revised %}<lastmod>{{ changed(entry).isoformat(timespec="milliseconds") }}</lastmod>{% endif %}
  </url>
  {% endfor %}
</urlset>
