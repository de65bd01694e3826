# SearXNG's settings in `make smoke` and `make faults`: one engine, the fixture server.
use_default_settings:
  engines:
    keep_only: []
search:
  formats: [html, json]
  autocomplete: ""
  ban_time_on_fail: 0
plugins: {}
engines:
  - name: stub
    shortcut: st
    engine: json_engine
    categories: general
    enable_http: true
    paging: true
    search_url: http://fixture:8080/engine?q={query}&page={pageno}
    results_query: results
    url_query: url
    title_query: title
    content_query: content
