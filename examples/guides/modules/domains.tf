locals {
  domains = {
    "example.com" = ["mail", "newsletter", "site", "dmarc"]
    "example.net" = ["parked", "site"]
    "example.org" = ["parked"]
  }
}
