import {
  to = hover_domain_settings.example
  id = "example.com"
}
