//go:build unix

package acceptance

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// startWithHooks puts the built binary on PATH. The sandbox keeps real time, as the other programs do.
func startWithHooks(t *testing.T) *project {
	t.Helper()
	p := startBuilt(t, func(o *sandbox.Options) { o.Now = time.Now })
	p.Env["PATH"] = filepath.Dir(mirror.Binary()) + ":" + os.Getenv("PATH")
	return p
}

func (p *project) runProgram(program string, args ...string) printed {
	p.t.Helper()
	output, err := p.Command(p.t.Context(), program, args...).CombinedOutput()
	require.NoError(p.t, err, string(output))
	return printed{p.t, string(output)}
}

// writeLoopbackCertificate writes a self-signed certificate and its key.
func (p *project) writeLoopbackCertificate(certificateFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(p.t, err)
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = "loopback"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(p.t, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(p.t, err)
	require.NoError(p.t, p.Write(certificateFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))))
	require.NoError(p.t, p.Write(keyFile, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}))))
}

// startPebble runs a certificate authority that validates against the sandbox's DNS, and returns its directory's URL.
func (p *project) startPebble() string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(p.t, err)
	address := free.Addr().String()
	require.NoError(p.t, free.Close())

	p.writeLoopbackCertificate("pebble.crt", "pebble.key")
	require.NoError(p.t, p.Write("pebble.json",
		fmt.Sprintf(`{"pebble": {"listenAddress": %q, "certificate": "pebble.crt", "privateKey": "pebble.key"}}`, address)))
	p.Env["PEBBLE_VA_NOSLEEP"], p.Env["PEBBLE_WFE_NONCEREJECT"], p.Env["PEBBLE_VA_ALWAYS_VALID"] = "1", "0", "0"
	p.Env["LEGO_CA_CERTIFICATES"], p.Env["REQUESTS_CA_BUNDLE"] = filepath.Join(p.Dir, "pebble.crt"), filepath.Join(p.Dir, "pebble.crt")
	p.Env["no_proxy"], p.Env["NO_PROXY"] = "127.0.0.1", "127.0.0.1"
	pebble := p.Command(p.t.Context(), "pebble", "-config", "pebble.json", "-dnsserver", p.DNSAddr())
	pebble.Stdout, pebble.Stderr = p.t.Output(), p.t.Output()
	require.NoError(p.t, pebble.Start())
	p.t.Cleanup(func() { _ = pebble.Wait() }) // the test's context has killed it
	require.Eventually(p.t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, time.Minute, 50*time.Millisecond)
	return "https://" + address + "/dir"
}

// recipeFor names the guide's script for the version of a client that is on PATH.
func recipeFor(p *project, client string) string {
	if client == "lego" && strings.Contains(p.runProgram("lego", "run", "--help").text, "--domains") {
		return "lego5.sh"
	}
	return client + ".sh"
}

func TestGuideToACMEHooksIssuesCertificates(t *testing.T) {
	legoOptions := func(p *project) []string {
		p.Env["EXEC_POLLING_INTERVAL"], p.Env["EXEC_SEQUENCE_INTERVAL"] = "1", "1"
		// The nameservers' names lead nowhere in a test, so lego must not look for them.
		skipNameservers := map[string]string{"lego.sh": "--dns.disable-cp", "lego5.sh": "--dns.propagation.disable-ans"}
		return []string{"--path", "lego", "--dns.resolvers", p.DNSAddr(), skipNameservers[recipeFor(p, "lego")]}
	}
	for name, test := range map[string]struct {
		client, issued string
		prepare        func(*project) (options []string)
	}{
		"lego": {"lego", "lego/certificates/example.com.crt", legoOptions},
		"lego in raw mode through a CNAME": {"lego", "lego/certificates/example.com.crt", func(p *project) []string {
			p.Add("_acme-challenge CNAME proof.example.net")
			p.Env["EXEC_MODE"] = "RAW"
			return legoOptions(p)
		}},
		"lego beside a wildcard CNAME": {"lego", "lego/certificates/example.com.crt", func(p *project) []string {
			p.Set("* CNAME lb.example.org")
			return legoOptions(p)
		}},
		"certbot": {"certbot", "certbot/live/example.com/cert.pem", func(p *project) []string {
			// This keeps out the user's own cli.ini.
			p.Env["XDG_CONFIG_HOME"] = p.Dir
			return []string{"--config-dir", "certbot", "--work-dir", "certbot", "--logs-dir", "certbot", "--no-eff-email"}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, program := range []string{"pebble", test.client} {
				if _, err := exec.LookPath(program); err != nil {
					t.Skipf("%s is not on PATH; Debian has it as a package of that name", program)
				}
			}
			p := startWithHooks(t)
			p.AddDomain("example.net")
			args := append([]string{recipeFor(p, test.client), "--server", p.startPebble()}, test.prepare(p)...)
			before := []sandbox.Domain{p.Domain(domain), p.Domain("example.net")}
			p.SetDNSDelay(time.Second)
			p.use("guides/acme/*.sh").runProgram("sh", args...).omits("Warning")

			block, _ := pem.Decode([]byte(p.read(test.issued)))
			require.NotNil(t, block)
			certificate, err := x509.ParseCertificate(block.Bytes)
			require.NoError(t, err)
			require.ElementsMatch(t, []string{"example.com", "*.example.com"}, certificate.DNSNames)
			traffic := p.Traffic()
			require.Equal(t, []int{1, 4}, []int{traffic.SignIns, traffic.Writes})
			require.Equal(t, before, []sandbox.Domain{p.Domain(domain), p.Domain("example.net")})
		})
	}
}

func TestGuidesZonesLeaveTheHooksRecordsAlone(t *testing.T) {
	p := startWithHooks(t)
	hook := func(args ...string) { p.runProgram(mirror.Binary(), args...) }
	p.use("guides/acme/main.tf").apply()
	hook("present", "_acme-challenge.example.com", "a")
	hook("present", "_acme-challenge.www.example.com", "b")
	p.settled()
	hook("cleanup", "_acme-challenge.example.com", "a")
	hook("cleanup", "_acme-challenge.www.example.com", "b")
	p.Holds("@ A 192.0.2.10")

	p.use("guides/ddns/main.tf").apply()
	hook("ddns", "home.example.com", "192.0.2.7", "2001:db8::7")
	p.settled()
	p.Holds("www CNAME home.example.com", "home 300 A 192.0.2.7", "home 300 AAAA 2001:db8::7")
}

// unattendedFile gives a file of the guide, with the project's folder in place of /etc/hover.
func (p *project) unattendedFile(name string) string {
	text, err := os.ReadFile("../../examples/guides/unattended/" + name)
	require.NoError(p.t, err)
	return strings.ReplaceAll(string(text), "/etc/hover", p.Dir)
}

func TestGuideToUnattendedUse(t *testing.T) {
	p := startWithHooks(t)
	p.Set()
	for name, text := range map[string]string{
		"env":      strings.ReplaceAll(p.unattendedFile("env"), "=you", "="+sandbox.Username),
		"password": sandbox.Password + "\n", "totp-secret": sandbox.TOTPSecret + "\n",
	} {
		require.NoError(t, p.Write(name, text))
	}
	p.Env["HOVER_USERNAME"], p.Env["HOVER_PASSWORD"], p.Env["HOVER_TOTP_SECRET"] = "", "", ""
	const curl = `curl() { case $1 in -4*) echo "$V4";; *) echo 2001:db8::7;; esac; }; `

	p.Env["V4"] = "192.0.2.7"
	for _, job := range strings.Split(p.unattendedFile("crontab"), "*/5 * * * * ")[1:] {
		p.runProgram("sh", "-c", curl+job).omits("Warning")
	}
	p.Holds("home 300 A 192.0.2.7", "home 300 AAAA 2001:db8::7")

	p.Env["V4"] = "192.0.2.8"
	_, command, _ := strings.Cut(p.unattendedFile("hover-ddns.service"), "ExecStart=/bin/sh -c ")
	p.runProgram("sh", "-c", curl+"set -a; . ./env; "+strings.ReplaceAll(strings.Trim(command, "'\n"), "$$", "$"))
	p.Holds("home 300 A 192.0.2.8", "home 300 AAAA 2001:db8::7")
	require.Equal(t, 1, p.Traffic().SignIns)
}

func TestGuidesUnitsAreValid(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not on PATH")
	}
	p := start(t)
	units := map[string]string{
		"hover-ddns.service": p.unattendedFile("hover-ddns.service"), "hover-ddns.timer": p.unattendedFile("hover-ddns.timer"),
		"certbot.service": "[Service]\nExecStart=/bin/sh -c true\n" + p.unattendedFile("certbot-hover.conf"),
	}
	for name, text := range units {
		require.NoError(t, p.Write(name, text))
	}
	for name := range units {
		p.runProgram("systemd-analyze", "verify", "./"+name).omits(name)
	}
}

func TestProviderWarnsOfAnUnusableSessionFolder(t *testing.T) {
	p := start(t)
	p.Vars["HOVER_SESSION_DIR"] = filepath.Join(p.Dir, "main.tf", "below")
	p.declare(single("www", "www A 192.0.2.1")).run("plan").says("Warning: The Hover session is not saved", "Set HOVER_SESSION_DIR")
}
