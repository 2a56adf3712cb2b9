#!/bin/sh
# Makes the article's other forms from article.md, with pandoc, LibreOffice and LaTeX.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
# Plain text has no tables, so each cell becomes a paragraph.
sed '/^|---/d; /^|/s/ *| */\n\n/g' article.md | pandoc -t plain -o article.txt
pandoc article.md -t gfm -o article.gfm.md
pandoc article.md -s -M pagetitle=Orchard -M document-css=false -o article.html
pandoc article.md -o article.docx
pandoc article.md -o "$scratch/office.odt"
soffice --headless --convert-to docx --outdir . "$scratch/office.odt"
soffice --headless --convert-to pdf --outdir . "$scratch/office.odt"
echo "We sell tea and rice." > "$scratch/locked.txt"
lock='{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"tea"}}'
soffice --headless --convert-to "pdf:writer_pdf_Export:$lock" --outdir . "$scratch/locked.txt"
{
  cat <<'TEX'
\documentclass[twocolumn,twoside]{article}
\usepackage[paperwidth=17cm,paperheight=11cm,margin=1.8cm]{geometry}
\usepackage{booktabs}
\renewcommand{\labelitemi}{$\bullet$}
\providecommand{\tightlist}{}
\providecommand{\hypertarget}[2]{#2}
\newenvironment{longtable}[2][]{\begin{tabular}{#2}}{\end{tabular}}
\def\endhead{}
\setcounter{secnumdepth}{0}
\pagestyle{myheadings}\markboth{Orchards and Gardens}{Notes and Queries}
\begin{document}
TEX
  pandoc article.md -t latex
  printf '%s\n' '\end{document}'
} > "$scratch/columns.tex"
pdflatex -interaction=batchmode -output-directory "$scratch" "$scratch/columns.tex"
cp "$scratch/columns.pdf" .
