package hover

import (
	"crypto/tls"
	"crypto/x509"
)

// Trust makes the client accept a test server's certificate. Call it before the first request.
func (c *Client) Trust(certificate *x509.Certificate) {
	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	c.transport.pool.Load().TLSClientConfig = &tls.Config{RootCAs: roots}
}
