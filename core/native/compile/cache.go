package compile

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
)

// cached returns the private folder for some inputs. Unless it has its product, build
// first makes that under another name, so that it appears whole or not at all.
func cached(inputs []string, product string, build func(dir, partial string) error) (string, error) {
	dir, err := cacheDir(inputs)
	if err != nil {
		return "", err
	}
	built := func() bool {
		_, err := os.Stat(filepath.Join(dir, product))
		return err == nil
	}
	if built() {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	unlock, err := lockDir(dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	if built() {
		return dir, nil
	}
	partial := filepath.Join(dir, "partial")
	if err := build(dir, partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, filepath.Join(dir, product))
}

func cacheDir(inputs []string) (string, error) {
	root, err := os.UserCacheDir()
	key := sha256.Sum256([]byte(strings.Join(inputs, "\x00")))
	return filepath.Join(root, "mpish", hex.EncodeToString(key[:16])), err
}
