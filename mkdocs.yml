# scripts/site builds this. scripts/site_pages.py adds the README, the references and the examples.
site_name: badline
site_description: Deterministic speech degradation and robustness evaluation
site_dir: build/site
use_directory_urls: false
hooks: [scripts/site_pages.py]

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/like-your-calls.md
      - tutorials/release-gate.md
      - tutorials/phone-table.md
  - Degrading audio:
      - recipes.md
      - steps.md
      - calls.md
      - matching.md
      - streams.md
      - determinism.md
  - Training models:
      - training.md
      - finetuning.md
      - features.md
  - Testing models:
      - evaluation.md
      - scoring.md
  - Data:
      - formats.md
      - corpus-tools.md
  - Programming:
      - python.md
      - cpp.md
  - About:
      - glossary.md
      - performance.md
      - architecture.md
      - changelog.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # Web fonts would be fetched from another site.
  icon: {logo: material/phone-in-talk}
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: indigo}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo}
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/site-parts]
          options:
            allow_inspection: false
            docstring_style: null
            filters: ["!^_", "^__call__$", "^__getitem__$", "^__iter__$"]
            merge_init_into_class: true
            separate_signature: true
            line_length: 80
            show_if_no_docstring: true
            show_labels: false
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false
