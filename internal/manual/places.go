package manual

// The places that messages name, in the order that data flows.
const (
	Index           Place = "docs/README.md"
	Troubleshooting Place = "docs/how-to/troubleshoot.md"

	MissingLibrary Place = "docs/how-to/troubleshoot.md#a-library-is-missing"
	NoServers      Place = "docs/how-to/troubleshoot.md#no-servers-are-running"
	LocalServers   Place = "docs/how-to/troubleshoot.md#the-local-servers-do-not-start"
	FullDisk       Place = "docs/how-to/troubleshoot.md#the-disk-is-full"

	FileRefused Place = "docs/how-to/troubleshoot.md#a-file-is-refused"
	FileColumns Place = "docs/how-to/troubleshoot.md#the-columns-are-not-found"
	BadRows     Place = "docs/how-to/troubleshoot.md#some-rows-are-not-read"
	FileLimits  Place = "docs/reference/limits.md#files"

	KafkaUnreachable Place = "docs/how-to/troubleshoot.md#kafka-cannot-be-reached"
	KafkaLogin       Place = "docs/how-to/secure.md#kafka"
	NoTopic          Place = "docs/how-to/troubleshoot.md#the-topic-is-missing"
	RecordsLost      Place = "docs/how-to/troubleshoot.md#kafka-has-lost-records"
	SchemaRegistry   Place = "docs/reference/topics.md#avro-protobuf-and-json-schema"

	Mapping       Place = "docs/reference/topics.md#mapping"
	ConnectTopic  Place = "docs/how-to/connect-a-topic.md"
	Paused        Place = "docs/how-to/troubleshoot.md#a-partition-is-paused"
	StoresNothing Place = "docs/how-to/troubleshoot.md#a-worker-runs-but-stores-nothing"

	ModelFails  Place = "docs/how-to/troubleshoot.md#the-model-does-not-load"
	ChangeModel Place = "docs/how-to/change-the-model.md"

	ClickHouseUnreachable Place = "docs/how-to/troubleshoot.md#clickhouse-cannot-be-reached"
	ClickHouseLogin       Place = "docs/how-to/secure.md#clickhouse"
	NotMigrated           Place = "docs/how-to/troubleshoot.md#the-database-is-not-set-up"
	RowsLost              Place = "docs/how-to/troubleshoot.md#clickhouse-has-lost-rows"
	Cluster               Place = "docs/how-to/use-a-cluster.md#what-the-cluster-needs"
	Erasing               Place = "docs/how-to/erase.md"

	FiguresBehind  Place = "docs/how-to/troubleshoot.md#the-figures-are-behind"
	DashboardLogin Place = "docs/how-to/secure.md#the-dashboard"
	NoAlert        Place = "docs/how-to/troubleshoot.md#no-alert-arrives"
	Categories     Place = "docs/reference/findings.md#categories"
)
