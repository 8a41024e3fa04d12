package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

type writeInput struct {
	Path    string `json:"path" jsonschema:"The file, relative to the shared folder."`
	Content string `json:"content" jsonschema:"All the text that the file will hold."`
}

func (v *visit) write(_ context.Context, in writeInput) (string, error) {
	if len(in.Content) > maxWriteSize {
		return "", fmt.Errorf("the content is over %d MiB: write it as several files", maxWriteSize>>20)
	}
	name, err := v.locate(in.Path)
	if err != nil {
		return "", err
	}
	dir, err := v.makeFolder(filepath.Dir(name))
	if err != nil {
		return "", err
	}
	defer dir.Close()

	old, err := dir.Lstat(filepath.Base(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old, err = nil, nil
	case err != nil:
	case old.IsDir():
		err = fmt.Errorf("%s is a folder: name a file", name)
	case old.Mode().Perm()&0o200 == 0:
		err = fmt.Errorf("%s is read-only", name)
	default:
		err = v.check(name, old)
	}
	if err != nil {
		return "", err
	}
	if err := replace(dir, filepath.Base(name), old, in.Content); err != nil {
		return "", fmt.Errorf("could not write %s: %s", name, explain(err).Error())
	}
	return fmt.Sprintf("Wrote %d bytes to %s.", len(in.Content), filepath.ToSlash(name)), nil
}

// makeFolder opens a folder, creating what is missing one level at a time, so
// that nothing is made inside a folder that has not been checked.
func (v *visit) makeFolder(name string) (*os.Root, error) {
	if name == "." {
		return v.root.OpenRoot(".")
	}
	parent, err := v.makeFolder(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	base := filepath.Base(name)
	if err := parent.Mkdir(base, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if info, err := parent.Lstat(base); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", name)
	}
	dir, err := parent.OpenRoot(base)
	if err != nil {
		return nil, err
	}
	info, err := dir.Stat(".")
	if err == nil {
		err = v.check(name, info)
	}
	if err != nil {
		dir.Close()
		return nil, err
	}
	return dir, nil
}

// replace writes beside the file and renames, so that a failure loses nothing.
func replace(dir *os.Root, name string, old fs.FileInfo, content string) error {
	temp := ".foyer-" + rand.Text()
	file, err := dir.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = file.WriteString(content)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = dir.Rename(temp, name)
	}
	if err != nil {
		return errors.Join(err, dir.Remove(temp))
	}
	return nil
}
