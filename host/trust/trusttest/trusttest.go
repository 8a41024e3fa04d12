// Package trusttest signs cards offline, with sigstore-go's test authority.
package trusttest

import (
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"

	protobundle "github.com/sigstore/protobuf-specs/gen/pb-go/bundle/v1"
	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/testing/ca"
	"github.com/sigstore/sigstore-go/pkg/tlog"
	"google.golang.org/protobuf/encoding/protojson"
)

// GitHub is the issuer of GitHub Actions.
const GitHub = "https://token.actions.githubusercontent.com"

// Workflow is the identity of a release workflow, for a repository such as "some-org/notes".
func Workflow(repository, tag string) string {
	return "https://github.com/" + repository + "/.github/workflows/release.yml@refs/tags/" + tag
}

// A CA is a private Sigstore whose root lasts an hour.
type CA struct {
	// Root is the path of the trusted root, for a policy's trustedRoot.
	Root string

	t        testing.TB
	sigstore *ca.VirtualSigstore
}

// New makes an authority and writes its trusted root to a temporary folder.
func New(t testing.TB) *CA {
	t.Helper()
	sigstore, err := ca.NewVirtualSigstore()
	c := &CA{Root: filepath.Join(t.TempDir(), "trusted_root.json"), t: t, sigstore: sigstore}
	c.check(err)
	logs := sigstore.RekorLogs()
	for id, log := range logs {
		log.ID = c.unhex(id)
	}
	// Its certificates carry no SCTs, so the root names no certificate log.
	trusted, err := root.NewTrustedRoot(root.TrustedRootMediaType01, sigstore.FulcioCertificateAuthorities(), nil, sigstore.TimestampingAuthorities(), logs)
	c.check(err)
	data, err := trusted.MarshalJSON()
	c.check(err)
	c.check(os.WriteFile(c.Root, data, 0o600))
	return c
}

// Sign returns the bundle to serve at the card's URL plus ".sigstore.json".
func (c *CA) Sign(card []byte, issuer, identity string) []byte {
	c.t.Helper()
	entity, err := c.sigstore.Sign(identity, issuer, card)
	c.check(err)
	material, err := entity.VerificationContent()
	c.check(err)
	content, err := entity.SignatureContent()
	c.check(err)
	entries, err := entity.TlogEntries()
	c.check(err)
	message := content.MessageSignatureContent()
	data, err := protojson.Marshal(&protobundle.Bundle{
		MediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
		VerificationMaterial: &protobundle.VerificationMaterial{
			Content:     &protobundle.VerificationMaterial_Certificate{Certificate: &protocommon.X509Certificate{RawBytes: material.Certificate().Raw}},
			TlogEntries: []*protorekor.TransparencyLogEntry{c.withProof(entries[0])},
		},
		Content: &protobundle.Bundle_MessageSignature{MessageSignature: &protocommon.MessageSignature{
			MessageDigest: &protocommon.HashOutput{Algorithm: protocommon.HashAlgorithm_SHA2_256, Digest: message.Digest()},
			Signature:     message.Signature(),
		}},
	})
	c.check(err)
	return data
}

// withProof logs an entry again as the first of its tree, since a v0.3 bundle needs an inclusion proof.
func (c *CA) withProof(entry *tlog.Entry) *protorekor.TransparencyLogEntry {
	body, logged := entry.TransparencyLogEntry().GetCanonicalizedBody(), entry.IntegratedTime().Unix()
	logID, err := c.sigstore.RekorLogID()
	c.check(err)
	promise, err := c.sigstore.RekorSignPayload(tlog.RekorPayload{Body: base64.StdEncoding.EncodeToString(body), IntegratedTime: logged, LogID: logID})
	c.check(err)
	proof, err := c.sigstore.GetInclusionProof(body)
	c.check(err)
	return &protorekor.TransparencyLogEntry{
		LogId:             &protocommon.LogId{KeyId: c.unhex(logID)},
		KindVersion:       &protorekor.KindVersion{Kind: "hashedrekord", Version: "0.0.1"},
		IntegratedTime:    logged,
		InclusionPromise:  &protorekor.InclusionPromise{SignedEntryTimestamp: promise},
		InclusionProof:    &protorekor.InclusionProof{TreeSize: 1, RootHash: c.unhex(*proof.RootHash), Checkpoint: &protorekor.Checkpoint{Envelope: *proof.Checkpoint}},
		CanonicalizedBody: body,
	}
}

func (c *CA) unhex(s string) []byte {
	data, err := hex.DecodeString(s)
	c.check(err)
	return data
}

func (c *CA) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
