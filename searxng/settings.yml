# SearXNG as Porthole's back end. Only the gateway can reach it.
# The secret comes from SEARXNG_SECRET.
use_default_settings: true

server:
  # The limiter would refuse the gateway, which paces searches itself.
  limiter: false
  public_instance: false
  image_proxy: false

search:
  formats: [html, json]
  autocomplete: duckduckgo
  default_lang: all
  # A timeout in one search must not blank the next. The gateway stops waiting
  # for an engine that keeps timing out.
  ban_time_on_fail: 0
  # In seconds. By default a CAPTCHA costs an engine up to 15 days.
  suspended_times:
    SearxEngineCaptcha: 900
    cf_SearxEngineCaptcha: 3600
    cf_SearxEngineAccessDenied: 3600
    recaptcha_SearxEngineCaptcha: 3600

outgoing:
  request_timeout: 3.0
  # Also caps the engines that ask for more, such as crossref's 30 s.
  max_request_timeout: 6.0

# This list replaces the default one, which answers "ip" with the caller's
# address and downloads tracker rules at start-up.
plugins:
  searx.plugins.unit_converter.SXNGPlugin:
    active: true

# Engines that are off still run when named, as those of
# PORTHOLE_SEARCH_RESERVE_ENGINES are.
engines:
  - name: google
    disabled: false
  - name: duckduckgo web
    disabled: false
