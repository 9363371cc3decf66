# The site that `make docs` builds. hooks.py adds what lies outside docs/.
site_name: vicinal
docs_dir: ..
exclude_docs: |
  /site/*
  !/site/style.css
use_directory_urls: false
hooks: [hooks.py]
extra_css: [site/style.css]

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Overview: index.md
  - Start:
      - structures.md
      - install.md
      - basics.md
      - filters.md
      - python.md
      - engine.md
      - Coming from other libraries: porting.md
      - Playground: playground/index.html
  - Collision:
      - shapes.md
      - collision.md
      - scenes.md
      - contacts.md
      - world.md
      - compounds.md
      - terrain.md
      - character.md
      - 2d.md
      - robots.md
  - Geometry:
      - meshes.md
      - mesh-tools.md
      - clashes.md
      - bvh.md
      - visibility.md
  - Particles:
      - particles.md
      - distributed.md
  - Indexes:
      - kd-tree.md
      - interval-tree.md
      - r-tree.md
  - The shell:
      - cli.md
      - cli-models.md
      - cli-solids.md
      - cli-indexes.md
      - cli-particles.md
      - cli-tables.md
      - cli-formats.md
  - Reference:
      - c-reference.md
      - python-reference.md
      - limits.md
      - formats.md
      - platforms.md
      - performance.md
      - CHANGELOG.md
  - Inside:
      - architecture.md
      - bench/README.md
      - About the playground: playground.md

theme:
  name: material
  font: false # The site asks nothing of other servers.
  favicon: playground/icon.svg
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../../python]
          options:
            docstring_style: null
            filters: ["!^_", "^__init__$"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            line_length: 90
            show_bases: false
            show_if_no_docstring: true
            show_signature_annotations: true
            show_source: false

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # The anchors that a repository's viewer makes, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
