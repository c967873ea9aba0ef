version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, revive, unconvert]
  settings:
    misspell:
      locale: UK
      mode: restricted
    errcheck:
      exclude-functions:
        - (*github.com/yalue/onnxruntime_go.SessionOptions).Destroy
        - (*github.com/yalue/onnxruntime_go.CUDAProviderOptions).Destroy
    # Imports go one way: cli, workflows, pipeline, stages, plumbing, base. Tests may reach further.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/schemas/**", "**/internal/{text,record,native,flow,probe,scratch,session,manual}/**", "!$test"]
          allow: [opine/schemas, opine/internal/manual]
          deny: [{pkg: opine/, desc: base packages import only schemas and manual}]
        plumbing:
          list-mode: lax
          files: ["**/internal/{source,store,kafka}/**", "!$test"]
          allow: [opine/schemas, opine/internal/text, opine/internal/record, opine/internal/source, opine/internal/manual]
          deny: [{pkg: opine/, desc: "source, store and kafka import only base packages"}]
        stages:
          list-mode: lax
          files: ["**/{consumer,infer,aggregate,sink}/*.go", "!$test"]
          allow:
            - opine/schemas
            - opine/internal/text
            - opine/internal/record
            - opine/internal/native
            - opine/internal/flow
            - opine/internal/manual
            - opine/internal/probe
            - opine/internal/scratch
            - opine/internal/session
            - opine/internal/source
            - opine/internal/store
            - opine/internal/edits
            - opine/internal/kafka
          deny: [{pkg: opine/, desc: stages import neither each other nor what joins them}]
        pipeline:
          list-mode: lax
          files: ["**/internal/pipeline/**", "!$test"]
          deny:
            - {pkg: opine/internal/versions, desc: workflows use the pipeline}
            - {pkg: opine/internal/worker, desc: workflows use the pipeline}
            - {pkg: opine/internal/ops, desc: workflows use the pipeline}
            - {pkg: opine/internal/bench, desc: workflows use the pipeline}
            - {pkg: opine/internal/eval, desc: workflows use the pipeline}
            - {pkg: opine/internal/local, desc: workflows use the pipeline}
        insight:
          list-mode: lax
          files: ["**/internal/insight/**", "!**/insighttest/**", "!$test"]
          allow: [opine/schemas, opine/internal/text, opine/internal/store, opine/internal/edits, opine/internal/insight]
          deny: [{pkg: opine/, desc: insight only reads the store}]
        settings:
          list-mode: lax
          files: ["!**/internal/{cli,settings}/**"]
          deny: [{pkg: opine/internal/settings, desc: only the command line reads flags and variables}]
        cli:
          list-mode: lax
          files: ["!**/cmd/**"]
          deny: [{pkg: opine/internal/cli, desc: only main uses the command line}]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports, golines]
  settings:
    # A tab counts as four columns. It leaves long strings and comments, so wrap those by hand.
    golines:
      max-len: 120
      tab-len: 4
      reformat-tags: false
      chain-split-dots: false
    goimports:
      local-prefixes: [opine]
