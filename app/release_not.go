//go:build !production

package app

const release = false
