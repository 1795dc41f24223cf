#include "ui/code/code_edit.h"

#include <Qsci/qscilexercpp.h>

#include <QFontDatabase>
#include <QFontInfo>

#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// QScintilla takes only a font's name, which must then be that of a real one.
QFont code_font() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setFamilies({font.family(), "DejaVu Sans Mono"});
    font.setFixedPitch(true);
    return {QFontInfo(font).family(), font.pointSize()};
}

class CudaLexer : public QsciLexerCPP {
public:
    explicit CudaLexer(QObject* parent) : QsciLexerCPP(parent) {
        setDefaultPaper(theme::well);
        setDefaultColor(theme::text);
        setFont(code_font());
        setPaper(theme::well);
        setColor(theme::text);
        const auto paint = [this](const QColor& ink, std::initializer_list<int> styles) {
            for (const int style : styles) setColor(ink, style);
        };
        paint({0x8f, 0xa8, 0x86}, {Comment, CommentLine, CommentDoc, CommentLineDoc});
        paint({0x8a, 0xb8, 0xe6}, {Keyword, PreProcessor});
        paint({0xd0, 0xa8, 0xd8}, {Number, DoubleQuotedString, SingleQuotedString});
        paint(theme::accent, {KeywordSet2});
    }

    const char* keywords(int set) const override {
        if (set != 2) return QsciLexerCPP::keywords(set);
        return "__global__ __device__ __shared__ __constant__ __forceinline__ __restrict__ __launch_bounds__ "
               "__syncthreads __syncwarp threadIdx blockIdx blockDim gridDim warpSize Image Picture Parameters "
               "uchar ushort uint uchar4 ushort4 uint4 int2 float2 float3 float4";
    }
};

}  // namespace

CodeEdit::CodeEdit(QWidget* parent)
    : QsciScintilla(parent),
      error_style_(-1, "error", theme::problem, theme::panel, code_font()),
      warning_style_(-1, "warning", theme::accent, theme::panel, code_font()),
      marker_(markerDefine(Circle)) {
    setUtf8(true);
    setEolMode(EolUnix);
    setLexer(new CudaLexer(this));
    setFrameShape(QFrame::NoFrame);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setBackspaceUnindents(true);
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    setBraceMatching(SloppyBraceMatch);
    setMatchedBraceBackgroundColor(theme::line);
    setMatchedBraceForegroundColor(theme::accent);
    setUnmatchedBraceBackgroundColor(theme::well);
    setUnmatchedBraceForegroundColor(theme::problem);
    setCaretForegroundColor(theme::text);
    setSelectionBackgroundColor(theme::line);
    resetSelectionForegroundColor();
    setMarginsFont(code_font());
    setMarginsBackgroundColor(theme::panel);
    setMarginsForegroundColor(theme::muted);
    setMarginLineNumbers(0, true);
    setMarginWidth(0, "0000");
    setMarginWidth(1, 12);
    setMarkerBackgroundColor(theme::problem, marker_);
    setMarkerForegroundColor(theme::problem, marker_);
    setAnnotationDisplay(AnnotationBoxed);
}

void CodeEdit::load(const QString& code) {
    mark({});
    setText(code);
    setModified(false);
}

void CodeEdit::mark(const std::vector<Diagnostic>& diagnostics) {
    markerDeleteAll();
    clearAnnotations();
    for (const auto& [line, message, is_error] : diagnostics) {
        const int index = std::min(line, lines()) - 1;
        // The first message of a line is usually the cause of the others.
        if (index < 0 || markersAtLine(index) != 0) continue;
        markerAdd(index, marker_);
        annotate(index, message, is_error ? error_style_ : warning_style_);
    }
}

QList<int> CodeEdit::marked_lines() const {
    QList<int> marked;
    for (int index = 0; index < lines(); ++index) {
        if (markersAtLine(index) != 0) marked << index + 1;
    }
    return marked;
}

}  // namespace warpshop
