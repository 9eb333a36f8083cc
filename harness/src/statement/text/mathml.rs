//! Turns MathML into TeX. A page that is copied from a browser has its formulas in that form.

/// One `<math>` element, as it is being read.
pub struct MathMl {
    /// The open elements, each with the TeX of its children so far.
    open: Vec<(String, Vec<String>)>,
    /// The formula's own TeX, which KaTeX keeps in an annotation.
    source: Option<String>,
}

impl Default for MathMl {
    fn default() -> Self {
        Self { open: vec![("math".into(), Vec::new())], source: None }
    }
}

impl MathMl {
    pub fn start(&mut self, name: &str, is_closed: bool) {
        if !is_closed {
            self.open.push((name.into(), Vec::new()));
        }
    }

    pub fn text(&mut self, text: &str) {
        if let Some((_, children)) = self.open.last_mut()
            && !text.trim().is_empty()
        {
            children.push(text.into());
        }
    }

    pub fn end(&mut self) {
        if self.open.len() < 2 {
            return;
        }
        let Some((name, children)) = self.open.pop() else { return };
        let tex = match (name.as_str(), &children[..]) {
            ("annotation", _) => {
                self.source = Some(children.concat());
                return;
            }
            ("msup", [base, power]) => format!("{base}^{{{power}}}"),
            ("msub", [base, index]) => format!("{base}_{{{index}}}"),
            ("msubsup" | "munderover", [base, index, power]) => {
                format!("{base}_{{{index}}}^{{{power}}}")
            }
            ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
            ("mtext", _) => format!("\\text{{{}}}", children.concat()),
            _ => children.concat(),
        };
        if let Some((_, siblings)) = self.open.last_mut() {
            siblings.push(tex);
        }
    }

    pub fn into_tex(self) -> String {
        let pieces = self.open.into_iter().flat_map(|(_, children)| children);
        self.source.unwrap_or_else(|| pieces.collect()).replace('\n', " ")
    }
}
