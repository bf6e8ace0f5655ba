" Lanewise IR. An operation is known by its place, so that targets' own need no list here.
if exists('b:current_syntax')
  finish
endif

syntax keyword virDeclaration func global const extern internal hidden weak inline pointer_bits llvm_calls vscale_range addresses
syntax keyword virDeclaration alias common protected section comdat retain
syntax keyword virControl jump branch switch ret unreachable
syntax keyword virSetting mask len else align scale signed offset line zero noalias sret byval record volatile unordered
syntax keyword virSetting as aux row legal packed pooled
syntax keyword virSetting nsw nuw nnan ninf nsz arcp contract reassoc afn
syntax keyword virCondition eq ne slt sle sgt sge ult ule ugt uge oeq one olt ole ogt oge ord ueq une uno
syntax keyword virConstant true false null undef inf nan

syntax match virOperation /\v(^\s+|\=\s*)@<=\h[[:alnum:]_.]*/
syntax match virType /\v<(v(x?\d+|x))?(i(1|8|16|32|64)|b?f16|f32|f64|ptr)>/
syntax match virLabel /\v^\s*[[:alnum:]_.$]+\ze(\(.*\))?:/
syntax match virNumber /\v-?<(0x\x+(\.\x*)?(p[-+]?\d+)?|\d+(\.\d*)?(e[-+]?\d+)?)/
syntax region virString start=/"/ end=/"/ oneline
syntax match virValue /\v\%([[:alnum:]_.$]+|"[^"]*")/
syntax match virSymbol /\v\@([[:alnum:]_.$]+|"[^"]*")/
syntax match virComment /;.*/ contains=virDirective
syntax match virDirective /\v<(RUN|REQUIRES|CHECK[-A-Z0-9]*):/ contained

highlight default link virDeclaration StorageClass
highlight default link virControl Conditional
highlight default link virSetting Special
highlight default link virCondition Operator
highlight default link virConstant Constant
highlight default link virOperation Statement
highlight default link virType Type
highlight default link virLabel Label
highlight default link virNumber Number
highlight default link virString String
highlight default link virValue Identifier
highlight default link virSymbol Function
highlight default link virComment Comment
highlight default link virDirective SpecialComment

let b:current_syntax = 'vir'
