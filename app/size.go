package app

import (
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"foyer/store"
)

const sizeSetting = "window"

type size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised,omitempty"`
}

// A size that cannot be read or saved is not worth a message: the default does.

func (w *window) savedSize() size {
	saved, _ := store.Setting[size](w.ctx, w.store.Queries, sizeSetting)
	return saved
}

func (w *window) restoreSize(app *options.App) {
	saved := w.savedSize()
	if saved.Width >= app.MinWidth && saved.Height >= app.MinHeight {
		app.Width, app.Height = saved.Width, saved.Height
	}
	if saved.Maximised {
		app.WindowStartState = options.Maximised
	}
}

func (w *window) saveSize() {
	now := w.savedSize()
	if now.Maximised = runtime.WindowIsMaximised(w.wails); !now.Maximised {
		now.Width, now.Height = runtime.WindowGetSize(w.wails)
	}
	_ = w.store.Write(w.ctx, func(q *store.Queries) error { return q.SetSetting(w.ctx, sizeSetting, store.JSON(now)) })
}
