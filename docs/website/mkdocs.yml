site_name: vcspec
docs_dir: ..
site_dir: ../../build/site
exclude_docs: |
  /tests/
  /website/
use_directory_urls: false # so that its pages can also be opened as files
hooks: [hooks.py]
extra_css: [timeline.css]
theme:
  name: material
  font: false # no request to a font host
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - attr_list
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Overview: index.md
  - How it works:
      - life-of-a-pod.md
      - life-of-a-job.md
      - pod-waiting.md
      - job-still-here.md
      - trace.md
  - Tutorials:
      - Check my Volcano branch: your-branch.md
      - A queue from red to green: tutorial.md
  - Specification:
      - spec/collector.md
      - spec/admission.md
      - spec/queue.md
      - queue-states.md
      - spec/scheduler.md
  - Using vcspec:
      - own-project.md
      - levels.md
      - cli.md
      - explain.md
      - reports.md
      - cases.md
      - verbs.md
      - fuzzing.md
      - upgrading.md
      - gate.md
      - stress.md
  - Targets:
      - python-targets.md
      - drivers.md
      - protocol.md
      - live.md
      - kind.md
  - Findings:
      - versions.md
      - defects.md
      - faults.md
      - figures.md
  - architecture.md
  - contributing.md
