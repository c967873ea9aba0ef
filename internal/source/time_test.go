package source

import "testing"

func TestAMessageWithoutATimeIsDatedByAFieldThatCanOnlyBeOne(t *testing.T) {
	dated := func(fields, want string) example {
		return example{newRecord("", `{"id": "r", "text": "a", `+fields+`}`), `{"id":"r","text":"a"` + want + `}`}
	}
	expectRead(t, Settings{},
		dated(`"created_at": "2021-05-01"`, `,"time":"2021-05-01"`),
		dated(`"createdAt": 1619863200000, "updatedAt": "2022-01-01"`, `,"time":"2021-05-01T10:00:00Z"`),
		dated(`"REVIEW_DATE": "May 1, 2021", "timestamp": 1772618400`, `,"time":"2021-05-01"`),
		dated(`"published_at": null, "created": "2021-05-01"`, `,"time":"2021-05-01"`),
		dated(`"date": "2021-05-01T00:00:00Z"`, `,"time":"2021-05-01"`),
		dated(`"updated_at": "2021-05-01"`, `,"time":"2021-05-01"`),
		dated(`"created_at": null`, `,"time":null`),
		dated(`"time": "2020-01-01T00:00:00Z", "created_at": "2021-05-01"`, `,"time":"2020-01-01T00:00:00Z"`),
		dated(`"updated_at": null, "created": true, "order_date": "2021-05-01"`, ``),
		dated(`"author": {"created_at": "2021-05-01"}`, ``),
	)
	const event = `{"id": "r", "timestamp": "2022-01-01", "data": {"body": "a", "created_at": "2021-05-01"}}`
	expectRead(t, Settings{Map: by("text=data.body")},
		example{newRecord("", event), `{"id":"r","text":"a","time":"2021-05-01"}`})
	expectRead(t, Settings{Map: by("text=data.body time=")}, example{newRecord("", event), `{"id":"r","text":"a"}`})
}

func TestARatingOfZeroIsUnratedUnlessItsScaleStartsThere(t *testing.T) {
	rated := func(fields, want string) example {
		return example{newRecord("", `{"id": "r", "text": "a", `+fields+`}`), `{"id":"r","text":"a"` + want + `}`}
	}
	expectRead(t, Settings{}, rated(`"rating": 0`, ``), rated(`"rating": "0.0"`, ``),
		rated(`"rating": 0, "rating_max": 5`, `,"rating_max":5`),
		rated(`"rating": 0, "rating_max": 10`, `,"rating":0,"rating_max":10`))
	expectRead(t, Settings{Map: by("rating_max=10")}, rated(`"rating": 0`, `,"rating_max":10`))
	expectRead(t, Settings{Map: by("rating=nps rating_max=10")}, rated(`"nps": 0`, `,"rating":0,"rating_max":10`))
}
