import {
  to       = hover_domain_settings.example
  identity = { domain = "example.com" }
}
