#include "app/kernels/watching.h"

#include <QRegularExpression>
#include <mutex>

#include "app/kernels/compiler.h"

namespace warpshop {
namespace {

using Regex = QRegularExpression;
using Match = QRegularExpressionMatch;

const QString end_of_heading = ".address_size 64";
/// The name, and the bytes unless they are given at the launch.
const Regex shared_array(R"(\.shared\s+(?:\.align \d+\s+)?\.[a-z](\d+)\s+([\w$]+)(\[(\d*)\])?\s*;)");

QString replaced(const QString& text, const Regex& pattern, const std::function<QString(const Match&)>& change) {
    QString result;
    qsizetype done = 0;
    for (const Match& match : pattern.globalMatch(text)) {
        result += text.mid(done, match.capturedStart() - done) + change(match);
        done = match.capturedEnd();
    }
    return result + text.mid(done);
}

QString hooks_for(int architecture) {
    static std::mutex mutex;
    static std::map<int, QString> compiled;
    const std::scoped_lock lock(mutex);
    QString& hooks = compiled[architecture];
    if (!hooks.isEmpty()) return hooks;
    const Compilation made = compile_for_gpu(read_kernel_text(":/prelude/watch.h"), architecture, {}, {"-rdc=true"});
    if (made.ptx.isEmpty()) throw Error("the hooks of a watched kernel do not compile: " + made.log.toStdString());
    return hooks = made.ptx.section(end_of_heading, 1);
}

/// A load, store or atomic, after a call that may skip it. Its address may turn out not to be shared.
QString watched_access(const Match& found, int line) {
    static const Regex other_space(R"(\.(global|local|param|const)\b)");
    static const Regex type(R"((?:\.v(\d))?\.[a-z]+(\d+)(x2)?$)");
    static const Regex address(R"(\[\s*([^\]+\s]+)\s*(?:\+\s*(-?\w+)\s*)?\](?:\s*,(.*))?)");
    const QString kind = found.captured("access");
    const QString qualifiers = found.captured("qualifiers");
    if (qualifiers.contains(other_space)) return found.captured();
    const Match size = type.match(qualifiers);
    const Match place = address.match(found.captured("operands"));
    if (!size.hasMatch() || !place.hasMatch()) throw UsageError("it has an instruction that is not known here");
    const int bytes = std::max(size.captured(1).toInt(), 1) * size.captured(2).toInt() / (size.hasCaptured(3) ? 4 : 8);
    const QString base = place.captured(1);
    const QString offset = place.hasCaptured(2) ? place.captured(2) : "0";

    QString code = "{ .reg .b32 w_at, w_answer; .reg .b64 w_far; .reg .pred w_is;\n";
    if (found.hasCaptured("guard")) code += found.captured("guard") + " bra w_on; bra w_end; w_on:\n";
    if (qualifiers.contains(".shared")) {
        code += (base.startsWith('%') ? "cvt.u32.u32 w_at, " : "mov.u32 w_at, ") + base + "; add.s32 w_at, w_at, " +
                offset + ";\n";
    } else {
        code += "mov.u64 w_far, " + base + "; add.s64 w_far, w_far, " + offset +
                "; isspacep.shared w_is, w_far; @!w_is bra w_do;\n"
                "cvta.to.shared.u64 w_far, w_far; cvt.u32.u64 w_at, w_far;\n";
    }
    if (kind == "st") code += "st.local" + size.captured() + " [w_value], " + place.captured(3) + ";\n";
    const int access = kind == "ld" ? 0 : kind == "st" ? 1 : 2;
    return code + "cvta.local.u64 w_far, w_value;\n" +
           QString("call (w_answer), warpshop_access, (w_at, %1, %2, %3, w_far);\n").arg(bytes).arg(access).arg(line) +
           "setp.eq.u32 w_is, w_answer, 0; @w_is bra w_end;\nw_do: " + found.captured() + "\nw_end: }";
}

QString with_watched_instructions(const QString& ptx) {
    static const Regex instruction(
        R"(\.loc\s(?<place>[^\n]*)|(?:(?<guard>@!?%?\w+)\s+)?(?<![\w.$%])(?:)"
        R"((?<access>ld|st|atom|red)(?<qualifiers>(?:\.[\w:]+)+)\s(?<operands>[^;]*)|)"
        R"((?<barrier>bar(?:rier)?(?:\.cta)?\.(?:sync|red))[^;]*|(?:bar\.warp|shfl|vote|match\.\w+|redux)\.sync[^;]*);)");
    const Regex users_file(R"(\.file\s+(\d+)\s+"[^"]*)" + Regex::escape(user_file_name));
    // The second place is where the prelude's code was called from.
    const Regex users_line(R"((?:^\s*|inlined_at\s+))" + users_file.match(ptx).captured(1) + R"(\s+(\d+))");
    int line = 0;
    return replaced(ptx, instruction, [&](const Match& found) -> QString {
        if (found.hasCaptured("place")) {
            if (const int named = users_line.match(found.captured("place")).captured(1).toInt(); named > 0)
                line = named;
            return found.captured();
        }
        if (found.hasCaptured("access")) return watched_access(found, line);
        return found.captured("guard") +
               (found.hasCaptured("barrier") ? " call warpshop_barrier; " : " call warpshop_warp_barrier; ") +
               found.captured();
    });
}

/// Tells the hooks of each array that the code names.
QString announce_arrays(const QString& ptx, const QString& code) {
    QString calls = "{ .reg .b32 w_at, w_bytes;\n";
    for (const Match& array : shared_array.globalMatch(ptx)) {
        if (!code.contains(Regex(R"((?<![\w$]))" + Regex::escape(array.captured(2)) + R"((?![\w$]))"))) continue;
        const bool is_dynamic = array.captured(3) == "[]";
        const int bytes = array.captured(1).toInt() / 8 * std::max(array.captured(4).toInt(), 1);
        calls += "mov.u32 w_at, " + array.captured(2) + "; mov.u32 w_bytes, " +
                 (is_dynamic ? QString("%dynamic_smem_size") : QString::number(bytes)) +
                 "; call warpshop_array, (w_at, w_bytes);\n";
    }
    return calls + "bar.sync 0; }\n";
}

}  // namespace

bool uses_shared_memory(const QString& ptx) { return ptx.contains(shared_array); }

QString with_hooks(const QString& ptx, int architecture) {
    static const Regex own_order(R"(\b(mbarrier|membar|fence)\b|\.arrive\b|\bbar(rier)?(\.cta)?\.sync[^;,]*,)");
    static const Regex function(
        R"((?<head>\.(?<kind>entry|func)\b[^{;]*)\{(?<declarations>(?:\s*(?:\.(?:reg|local|shared)\b[^;]*;|(?://|\.loc\s)[^\n]*))*))"
        R"((?<body>.*?\n\}\n(?=\s*(?:\z|//|\.(?:visible|weak|entry|func|file|section|extern|global|const|shared)\b))))",
        Regex::DotMatchesEverythingOption);
    if (ptx.contains(own_order)) throw UsageError("it orders its threads by fences or named barriers");
    QString helpers;
    for (const Match& found : function.globalMatch(ptx)) {
        if (found.captured("kind") == "func") helpers += found.captured();
    }
    if (uses_shared_memory(helpers)) throw UsageError("a function that is not inlined has shared memory of its own");

    const QString whole = replaced(with_watched_instructions(ptx), function, [&](const Match& found) -> QString {
        const QString head = found.captured("head");
        const bool is_kernel = found.captured("kind") == "entry";
        // The hooks must not cost a block of 1024 threads its registers.
        const bool limits_registers = is_kernel && !head.contains(Regex(R"(\.(maxntid|reqntid|maxnreg)\b)"));
        return head + (limits_registers ? ".maxnreg 64\n{" : "{") + found.captured("declarations") +
               "\n.local .align 32 .b8 w_value[32];\n" +
               (is_kernel ? announce_arrays(ptx, found.captured() + helpers) : QString()) + found.captured("body");
    });
    return whole.section(end_of_heading, 0, 0) + end_of_heading + hooks_for(architecture) +
           whole.section(end_of_heading, 1);
}

}  // namespace warpshop
