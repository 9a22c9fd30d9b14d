#include "core/reads/body.h"

#include "core/base/text.h"
#include "core/ptx/ptx_tokens.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace cuatlas {
namespace {

/// The others write their first operand.
bool writesNothing(const Instruction& instruction)
{
    const bool isBarrier = isOneOf(instruction.name(), {"bar", "barrier"}) && !contains(instruction.opcode, ".red");
    return isBarrier || isOneOf(instruction.name(), {"bra", "brx", "nanosleep", "stackrestore", "pmevent"});
}

class BodyParser {
public:
    BodyParser(std::string_view ptx, std::size_t begin, const std::map<int, std::string>& files)
        : m_files(files), m_begin(begin), m_tokens(ptx.substr(begin))
    {
    }

    Body parse()
    {
        std::vector<Slot>* list = &m_body.returned;
        int brackets = 0;
        for (std::string_view token = m_tokens.require(); token != "{"; token = m_tokens.require()) {
            brackets += int(token == "(") - int(token == ")");
            if (token == ".param" || token == ".reg")
                list->push_back(declare(declaredName()));
            else if (brackets == 0 && token != ")" && !token.starts_with('.'))
                list = &m_body.parameters;
        }
        for (m_scopes.emplace_back(); m_scopes.size() > 1;)
            parseStatement(m_tokens.require());
        cutIntoBlocks();
        return std::move(m_body);
    }

private:
    struct Scope {
        std::unordered_map<std::string_view, Slot> slots;
        /// The stems of numbered registers, as in "%r<12>".
        std::vector<std::string_view> stems;
        std::size_t number = 0;
    };
    /// A label within the scope of that number.
    using Label = std::pair<std::size_t, std::string_view>;

    std::string_view declaredName()
    {
        std::string_view token = m_tokens.require();
        while (token.starts_with('.') || parseNumber(token))
            token = m_tokens.require();
        return token;
    }

    Slot declare(std::string_view name) { return m_scopes.back().slots[name] = m_body.slots++; }

    std::optional<Slot> slotOf(std::string_view name)
    {
        const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
        for (auto scope = m_scopes.rbegin(); scope != m_scopes.rend(); ++scope) {
            if (const auto found = scope->slots.find(name); found != scope->slots.end())
                return found->second;
            if (stem.size() < name.size() && std::ranges::count(scope->stems, stem) > 0)
                return scope->slots[name] = m_body.slots++;
        }
        return std::nullopt;
    }

    void parseStatement(std::string_view token)
    {
        if (token == "{") {
            m_outerScope.push_back(m_scopes.back().number);
            m_scopes.push_back({.number = m_outerScope.size() - 1});
        } else if (token == "}") {
            m_scopes.pop_back();
        } else if (token == ".loc") {
            if (const int file = int(parseNumber(m_tokens.require()).value_or(0)); m_files.contains(file)) {
                m_file = file;
                m_line = int(parseNumber(m_tokens.require()).value_or(0));
            }
            m_tokens.skipLine();
        } else if (token.starts_with('.')) {
            parseDirective(token);
        } else if (m_tokens.accept(":")) {
            m_labels[m_lastLabel = {m_scopes.back().number, token}] = m_body.instructions.size();
        } else if (token != ";") {
            parseInstruction(token);
        }
    }

    void parseDirective(std::string_view directive)
    {
        const bool declares = directive.starts_with(".reg") || directive == ".param";
        for (std::string_view token = m_tokens.require(); token != ";"; token = m_tokens.require()) {
            if (directive == ".branchtargets" && token != ",")
                m_targetLists[m_lastLabel.second].push_back(token);
            else if (!declares || token.starts_with('.') || parseNumber(token) || contains(",[]>", token))
                continue;
            else if (m_tokens.accept("<"))
                m_scopes.back().stems.push_back(token);
            else
                declare(token);
        }
    }

    void parseInstruction(std::string_view token)
    {
        std::optional<Slot> guard;
        if (token == "@") {
            m_tokens.accept("!");
            guard = slotOf(m_tokens.require());
            token = m_tokens.require();
        }
        Instruction instruction{.opcode = token,
                                .guarded = guard.has_value(),
                                .position = m_begin + m_tokens.position(),
                                .file = m_file,
                                .line = m_line};
        const bool isCall = instruction.name() == "call";
        const bool storesParameter = token.starts_with("st.param");
        bool inResults = !writesNothing(instruction);
        int depth = 0;
        for (token = m_tokens.require(); token != ";"; token = m_tokens.require()) {
            depth += int(contains("({[", token)) - int(contains(")}]", token));
            if ((token == "," && depth == 0) || (token == "[" && !storesParameter) ||
                (isCall && depth == 0 && token != ")"))
                inResults = false;
            // "%v.x" is a part of the vector register "%v".
            if (const std::optional<Slot> slot = slotOf(token.substr(0, token.find('.'))))
                (inResults ? instruction.results : instruction.sources).push_back(*slot);
            else if (!contains(",(){}[]+|!", token))
                instruction.words.push_back(token);
        }
        if (guard)
            instruction.sources.push_back(*guard);
        m_scopeOf.push_back(m_scopes.back().number);
        m_body.instructions.push_back(std::move(instruction));
    }

    std::size_t placeOf(std::string_view label, std::size_t scope) const
    {
        for (; !m_labels.contains({scope, label}); scope = m_outerScope[scope])
            if (scope == 0)
                m_tokens.fail("a branch leads to no label");
        return m_labels.at({scope, label});
    }

    /// The instructions that can follow one, where the function's end stands for leaving it.
    std::vector<std::size_t> followersOf(std::size_t index)
    {
        const Instruction& instruction = m_body.instructions[index];
        std::vector<std::size_t> followers;
        if (instruction.name() == "bra" && !instruction.words.empty())
            followers.push_back(placeOf(instruction.words.back(), m_scopeOf[index]));
        else if (instruction.name() == "brx" && !instruction.words.empty())
            for (const std::string_view label : m_targetLists[instruction.words.back()])
                followers.push_back(placeOf(label, m_scopeOf[index]));
        else if (isOneOf(instruction.name(), {"ret", "exit", "trap"}))
            followers.push_back(m_body.instructions.size());
        if (followers.empty() || instruction.guarded)
            followers.push_back(index + 1);
        return followers;
    }

    void cutIntoBlocks()
    {
        const std::size_t count = m_body.instructions.size();
        std::map<std::size_t, std::size_t> blockAt{{0, 0}, {count, 0}};
        for (std::size_t index = 0; index < count; ++index)
            if (const std::vector<std::size_t> followers = followersOf(index); followers != std::vector{index + 1}) {
                blockAt[index + 1];
                for (const std::size_t follower : followers)
                    blockAt[follower];
            }
        std::vector<Block>& blocks = m_body.blocks;
        for (auto& [begin, block] : blockAt) {
            if (!blocks.empty())
                blocks.back().end = begin;
            block = blocks.size();
            blocks.push_back({begin, begin});
        }
        for (std::size_t block = 0; block + 1 < blocks.size(); ++block)
            for (const std::size_t follower : followersOf(blocks[block].end - 1)) {
                blocks[block].next.push_back(blockAt[follower]);
                blocks[blockAt[follower]].previous.push_back(block);
            }
    }

    const std::map<int, std::string>& m_files;
    std::size_t m_begin;
    PtxTokens m_tokens;
    Body m_body;
    std::vector<Scope> m_scopes{1};
    /// By a scope's number. The function's own is 0.
    std::vector<std::size_t> m_outerScope{0};
    std::vector<std::size_t> m_scopeOf;
    std::map<Label, std::size_t> m_labels;
    Label m_lastLabel;
    std::map<std::string_view, std::vector<std::string_view>> m_targetLists;
    int m_file = 0;
    int m_line = 0;
};

} // namespace

Body parseBody(std::string_view ptx, std::size_t begin, const std::map<int, std::string>& files)
{
    return BodyParser(ptx, begin, files).parse();
}

} // namespace cuatlas
