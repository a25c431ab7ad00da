resource "hover_forward" "example" {
  domain = "example.com"
  url    = "https://example.org/welcome"
}
