; xlcal-setup.exe. .ci/installer gives VERSION, FILES (what is installed) and OUTPUT.
;
; Exit status: 0 if xlcal works, 1 if it is installed and something keeps the add-in from working,
; and 2 if nothing was changed. With /S, what a dialog would say goes into %TEMP%\xlcal-setup.txt.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
Name "xlcal"
OutFile "${OUTPUT}"
BrandingText "xlcal ${VERSION}"
VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "xlcal"
VIAddVersionKey FileDescription "xlcal for Excel"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\xlcal"
!define ADD_IN "$APPDATA\Microsoft\Excel\XLSTART\xlcal.xlam"
!define REPORT "$TEMP\xlcal-setup.txt"
InstallDir "$LOCALAPPDATA\Programs\xlcal"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define MUI_WELCOMEPAGE_TITLE "Add xlcal to Excel"
!define MUI_WELCOMEPAGE_TEXT "This puts an xlcal tab on Excel's ribbon, for you alone. It needs \
    no administrator and no network, and changes none of your workbooks.$\r$\n$\r$\nSave your \
    work and close Excel first."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "xlcal is ready"
!define MUI_FINISHPAGE_TEXT "In Excel, open your scores, go to the xlcal tab and press Rank. To \
    try it first, press New template and choose the example.$\r$\n$\r$\nIf there is no such tab, \
    run this installer again: it checks what could be in the way."
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Report text
    FileOpen $9 "${REPORT}" w
    FileWriteUTF16LE /BOM $9 "${text}"
    FileClose $9
!macroend

!macro GiveUp text
    !insertmacro Report "${text}"
    MessageBox MB_ICONSTOP "${text}" /SD IDOK
    SetErrorLevel 2
    Quit
!macroend

; Excel holds the add-in open, and Windows lets nobody write a program that is running.
!macro CountIfInUse path
    ${If} ${FileExists} "${path}"
        ClearErrors
        FileOpen $9 "${path}" a
        ${If} ${Errors}
            StrCpy $0 1
        ${Else}
            FileClose $9
        ${EndIf}
    ${EndIf}
!macroend

!macro WaitForExcel
    ${Do}
        FindWindow $0 "XLMAIN"
        !insertmacro CountIfInUse "${ADD_IN}"
        !insertmacro CountIfInUse "$INSTDIR\python\python.exe"
        ${IfThen} $0 = 0 ${|} ${ExitDo} ${|}
        StrCpy $0 "Excel is open, or xlcal is still running. Save your work and close Excel, and \
            then try again. If Excel seems closed, restart the computer. Nothing has been changed."
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $0 /SD IDCANCEL IDRETRY`
            !insertmacro Report $0
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Templates are installed read-only. One that is not may have been filled in, and stays.
!macro DeleteUnusedTemplates
    FindFirst $1 $2 "$INSTDIR\Templates\*.xlsx"
    ${DoUntil} $2 == ""
        ${GetFileAttributes} "$INSTDIR\Templates\$2" READONLY $3
        ${If} $3 == 1
            ${If} $2 == "example.xlsx"
            ${OrIf} $2 == "grid.xlsx"
            ${OrIf} $2 == "list.xlsx"
            ${OrIf} $2 == "self-test.xlsx"
                Delete "$INSTDIR\Templates\$2"
            ${EndIf}
        ${EndIf}
        FindNext $1 $2
    ${Loop}
    FindClose $1
!macroend

!macro InstallTemplate name
    ${IfNot} ${FileExists} "$INSTDIR\Templates\${name}"
        File "${FILES}/python/Lib/site-packages/xlcal/templates/${name}"
        SetFileAttributes "$INSTDIR\Templates\${name}" READONLY
    ${EndIf}
!macroend

Section
    Delete "${REPORT}"
    ; Folders in it get deleted, so one that was named with /D must be ours or empty.
    ${DirState} "$INSTDIR" $0
    ${If} $0 == 1
    ${AndIfNot} ${FileExists} "$INSTDIR\xlcal.cmd"
        ${If} ${FileExists} "$INSTDIR\python\*"
        ${OrIf} ${FileExists} "$INSTDIR\Licences\*"
        ${OrIf} ${FileExists} "$INSTDIR\unpacking\*"
            !insertmacro GiveUp "$INSTDIR holds other files. Choose an empty folder."
        ${EndIf}
    ${EndIf}
    !insertmacro WaitForExcel

    ; Beside the earlier version, which stays whole if the disk fills up.
    SetOutPath "$INSTDIR"
    File "${FILES}/xlcal.cmd"
    RMDir /r "$INSTDIR\unpacking"
    ClearErrors
    SetOutPath "$INSTDIR\unpacking"
    File /r "${FILES}/python" "${FILES}/Licences"
    SetOutPath "$INSTDIR"
    ${IfNot} ${Errors}
    ${AndIf} ${FileExists} "$INSTDIR\python\*"
        Rename "$INSTDIR\python" "$INSTDIR\unpacking\earlier"
    ${EndIf}
    ${IfNot} ${Errors}
        Rename "$INSTDIR\unpacking\python" "$INSTDIR\python"
    ${EndIf}
    ${If} ${Errors}
        Rename "$INSTDIR\unpacking\earlier" "$INSTDIR\python"
        RMDir /r "$INSTDIR\unpacking"
        !insertmacro GiveUp "xlcal could not be written into $INSTDIR. See that the disk has \
            room, restart the computer, and try again."
    ${EndIf}
    RMDir /r "$INSTDIR\Licences"
    Rename "$INSTDIR\unpacking\Licences" "$INSTDIR\Licences"
    RMDir /r "$INSTDIR\unpacking"

    !insertmacro DeleteUnusedTemplates
    SetOutPath "$INSTDIR\Templates"
    !insertmacro InstallTemplate example.xlsx
    !insertmacro InstallTemplate grid.xlsx
    !insertmacro InstallTemplate list.xlsx
    !insertmacro InstallTemplate self-test.xlsx
    SetOutPath "$INSTDIR"
    CreateShortcut "$SMPROGRAMS\xlcal templates.lnk" "$INSTDIR\Templates"

    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${LISTING}" DisplayName "xlcal"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1

    DetailPrint "Trying the add-in. This can take a minute."
    InitPluginsDir
    nsExec::ExecToStack '"$INSTDIR\python\python.exe" -m xlcal.excel.addin.setup "$PLUGINSDIR\said"'
    Pop $0
    Pop $1
    ${If} $0 != 0
        ClearErrors
        FileOpen $9 "$PLUGINSDIR\said" r
        FileReadUTF16LE $9 $2
        FileClose $9
        ${If} ${Errors}
            StrCpy $2 "Its Python did not run ($0). A virus scanner or a policy may stop \
                $INSTDIR\python\python.exe: ask your IT department. $1"
        ${EndIf}
        StrCpy $2 "xlcal is installed, but the add-in cannot work yet. $2"
        !insertmacro Report $2
        MessageBox MB_ICONEXCLAMATION $2 /SD IDOK
        SetErrorLevel 1
        Quit
    ${EndIf}
SectionEnd

Section Uninstall
    Delete "${REPORT}"
    ${IfNot} ${FileExists} "$INSTDIR\xlcal.cmd"
        !insertmacro GiveUp "xlcal is not installed in $INSTDIR."
    ${EndIf}
    !insertmacro WaitForExcel
    Delete "${ADD_IN}"
    RMDir /r "$INSTDIR\python"
    RMDir /r "$INSTDIR\Licences"
    RMDir /r "$INSTDIR\unpacking"
    !insertmacro DeleteUnusedTemplates
    RMDir "$INSTDIR\Templates"
    Delete "$INSTDIR\xlcal.cmd"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\xlcal templates.lnk"
    DeleteRegKey HKCU "${LISTING}"

    ; Copies of workbooks that a crash left behind.
    FindFirst $1 $2 "$TEMP\xlcal-ribbon-*"
    ${DoUntil} $2 == ""
        RMDir /r "$TEMP\$2"
        FindNext $1 $2
    ${Loop}
    FindClose $1
SectionEnd
