module "parked" {
  source = "./modules/parked"
}

module "mail" {
  source      = "./modules/mail"
  mx          = ["10 mx1.mail.example", "20 mx2.mail.example"]
  spf_include = "spf.mail.example"
  dkim_cnames = { s1 = "s1.dkim.mail.example" }
}

module "newsletter" {
  source      = "./modules/mail"
  spf_include = "spf.newsletter.example"
  dkim_cnames = { news = "dkim.newsletter.example" }
}

module "site" {
  source     = "./modules/site"
  addresses  = ["192.0.2.10"]
  www_target = "sites.hosting.example"
}

locals {
  parts = {
    parked     = module.parked.record_sets
    mail       = module.mail.record_sets
    newsletter = module.newsletter.record_sets
    site       = module.site.record_sets
    dmarc      = { "_dmarc TXT" = { values = ["v=DMARC1; p=quarantine"] } }
  }
}
