" Lanewise rewrite rules.
if exists('b:current_syntax')
  finish
endif

syntax keyword rulesKeyword if let in is with else or early temp clobbers among like below mask len any keep once
syntax keyword rulesConstant none self T

syntax match rulesCall /\v<\h\w*\ze(\.\w+)*(\[[^]]*\]|\<[^<>]*\>)*\(/
syntax match rulesType /\v<(v(\d+|x)?)?(i(1|8|16|32|64)|b?f16|f32|f64|ptr)>/
syntax match rulesStatement /\v^\s*(combine|expand|split|pair|select|branch|jump_table)\ze\s/
      \ nextgroup=rulesName skipwhite
syntax match rulesStatement /\v^\s*(import|include|extern|def|node|prefix|intrinsic|types|assume|for)\ze\s/
syntax match rulesName /\v[[:alnum:]_$]+\ze:\s/ contained
syntax match rulesArrow /=>/
syntax match rulesNumber /\v<(0x\x+|\d+(\.\d+)?(e[-+]?\d+)?)>/
syntax match rulesVariable /\v[#$]\h\w*/
syntax region rulesString start=/"/ skip=/\\./ end=/"/ contains=rulesOperand,rulesVariable oneline
syntax match rulesOperand /\v\{[^{}]*\}/ contained
syntax match rulesComment /\v#(\s.*)?$/

highlight default link rulesKeyword Keyword
highlight default link rulesConstant Constant
highlight default link rulesCall Function
highlight default link rulesType Type
highlight default link rulesStatement Statement
highlight default link rulesName Label
highlight default link rulesArrow Operator
highlight default link rulesNumber Number
highlight default link rulesVariable PreProc
highlight default link rulesString String
highlight default link rulesOperand Special
highlight default link rulesComment Comment

let b:current_syntax = 'lanewiserules'
