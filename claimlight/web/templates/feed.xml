<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
<channel>
  <title>{{ name }}</title>
  <link>{{ site }}/fact-checks/</link>
  <atom:link href="{{ site }}/fact-checks/feed.xml" rel="self" type="application/rss+xml"/>
  <description>{{ phrases("en").page.fact_checks_by.format(name=name) }}</description>
  {% for entry in entries %}
  <item>
    <title>{{ entry.rating | capitalize }}: {{ entry.claim }}</title>
    <link>{{ site }}/fact-checks/{{ entry.id }}</link>
    <guid>{{ site }}/fact-checks/{{ entry.id }}</guid>
    {# Feed readers take a description for HTML. #}
    <description>{{ entry.explanation | escape | forceescape }}</description>
    {% if entry.revised %}<pubDate>{{ rfc822(changed(entry)) }}</pubDate>{% endif %}
  </item>
  {% endfor %}
</channel>
</rss>
