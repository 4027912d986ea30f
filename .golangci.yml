version: "2"
run:
  build-tags: [aws]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    # The layers of shared/README.md. A package imports from its own and those below.
    depguard:
      rules:
        basics:
          files: ["**/shared/{civil,embedded,fault,ids,observe}/**.go", "!$test"]
          list-mode: lax
          allow: [petlore/shared/fault]
          deny: [{pkg: petlore/}]
        pure:
          files: ["**/shared/{care,language,memory,reading,triage}/**.go", "!$test"]
          list-mode: lax
          allow: [
            petlore/shared/civil, petlore/shared/embedded, petlore/shared/fault, petlore/shared/ids,
            petlore/shared/care, petlore/shared/language, petlore/shared/memory, petlore/shared/reading, petlore/shared/triage]
          deny: [{pkg: petlore/}]
        # Each of the rest names a layer, and the layers below that may not import it.
        services:
          files: ["**/shared/{llm,store,web,wechat}/**.go", "!$test"]
          deny: [
            {pkg: petlore/shared/alert}, {pkg: petlore/shared/embedding}, {pkg: petlore/shared/jobs},
            {pkg: petlore/shared/notify}, {pkg: petlore/shared/quota}]
        record:
          files: ["**/shared/{llm,store,web,wechat,alert,embedding,jobs,notify,quota}/**.go", "!$test"]
          deny: [{pkg: petlore/shared/record}]
        use-cases:
          files: ["**/shared/{llm,store,web,wechat,alert,embedding,jobs,notify,quota,record}/**.go", "!$test"]
          deny: [
            {pkg: petlore/shared/account}, {pkg: petlore/shared/chat},
            {pkg: petlore/shared/demo}, {pkg: petlore/shared/extract}, {pkg: petlore/shared/importer},
            {pkg: petlore/shared/report}, {pkg: petlore/shared/upkeep}]
        ways-in:
          files: ["**/shared/**.go", "!**/shared/{api,app,eval,web/test}/**", "!$test"]
          deny: [{pkg: petlore/shared/api}, {pkg: petlore/shared/app}, {pkg: petlore/shared/eval}]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The API tests are written in apptest's vocabulary.
      - path: _test\.go
        text: dot.imports
        source: apptest
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [petlore]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
