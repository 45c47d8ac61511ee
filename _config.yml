title: Learning and Generalisation
author: the nnchapter authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, node_modules, nnchapter, notebooks, tests, docs, benchmarks]
bibtex_bibfiles: [book/references.bib]

execute:
  execute_notebooks: cache
  timeout: 600
  stderr_output: error  # a warning from a cell fails the build

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

launch_buttons:
  binderhub_url: ""
  colab_url: ""

sphinx:
  local_extensions:
    booksite: book/_ext
  config:
    # Listed in full to leave out sphinx_thebe, whose script throws on every page.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_proof
      - sphinx_togglebutton
      - sphinx.ext.autodoc
      - sphinx.ext.githubpages
      - sphinx.ext.napoleon
      - sphinxcontrib.bibtex
      - booksite
    nitpicky: true
    default_role: code
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_custom_sections: [[Attributes, params_style]]
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    myst_heading_anchors: 3  # so that a link to page.md#a-heading is checked
    math_numfig: true
    numfig_secnum_depth: 1
    # Measuring the text's font would give another size before that font has arrived.
    mathjax3_config: {chtml: {matchFontHeight: false, scale: 1.06}}
    html_static_path: [book/_static]
    html_context: {default_mode: auto}  # unset, the theme logs an error on every page
    html_scaled_image_link: false
    html_css_files:
      - book.css
      - boxes.css
      - code.css
      - formulas.css
      - search.css
      - live.css
      - practice.css
      - course-map.css
      - teaching.css
      - offline/panel.css
      - paper.css
    html_favicon: book/_static/favicon.svg
    html_js_files:
      - [explorable.js, {defer: defer}]
      - [theme.js, {defer: defer}]
      - [dom.js, {defer: defer}]
      - [formulas.js, {defer: defer}]
      - [search.js, {defer: defer}]
      - [server.js, {defer: defer}]
      - [record.js, {defer: defer}]
      - [download.js, {defer: defer}]
      - [store.js, {defer: defer}]
      - [folder.js, {defer: defer}]
      - [edits.js, {defer: defer}]
      - [tries.js, {defer: defer}]
      - [practice.js, {defer: defer}]
      - [choices.js, {defer: defer}]
      - [self-test.js, {defer: defer}]
      - [study-plan.js, {defer: defer}]
      - [backup.js, {defer: defer}]
      - [edition.js, {defer: defer}]
      - [offline/shelf.js, {defer: defer}]
      - [offline/panel.js, {defer: defer}]
    exercise_style: solution_follow_exercise
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: []  # the sidebar already has the search button
      use_fullscreen_button: false
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark
